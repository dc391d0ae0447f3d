#include "features.cuh"
