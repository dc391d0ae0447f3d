#pragma once

__device__ inline int lane() { return threadIdx.x; }
