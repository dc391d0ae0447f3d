#include "returns.cuh"
