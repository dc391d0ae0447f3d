#include <warpjar/grid.cuh>
#include <warpjar/megakernel.cuh>

enum class Mode { plain, doubled };

/// @nullable values
struct Job {
  Mode mode;
  float weights[2];
  int* values;
};

__constant__ int offset = 1;

extern "C" __global__ void number(Job job) { job.values[warpjar::thread_index()] = offset; }

__device__ void mark(const Job&, warpjar::Round round, int* marks) { *marks = round.index; }

WARPJAR_MEGAKERNEL(repeat, Job, scratch(marks, int, fixed(1)), phase(mark, uses(marks)));
