// Sorts keys of 64 bits. Each width is an area, so that a first sort loads little.
#include "sort.cuh"

SORT_KERNELS(Word)
