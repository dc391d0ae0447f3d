#include <ramp/lane.cuh>

extern "C" __global__ void apply(int* values) { values[lane()] *= values[lane()]; }
