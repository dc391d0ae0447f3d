/// The samples in a page.
/// @javaConstant PAGE_SAMPLES
constexpr int PAGE_SAMPLES = 64;

/// A part of a series. Pages lie anywhere, so that a series can grow without being moved.
struct Page {
  const float* samples;
  int used;
};

struct Summary {
  float least, most;
  double mean;
};

/// Summarises each page of a table.
extern "C" __global__ void summarise(int n, const Page* table, Summary* summaries) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  Page page = table[i];
  Summary summary = {page.samples[0], page.samples[0], 0};
  for (int at = 0; at < min(page.used, PAGE_SAMPLES); at++) {
    summary.least = min(summary.least, page.samples[at]);
    summary.most = max(summary.most, page.samples[at]);
    summary.mean += page.samples[at];
  }
  summary.mean /= page.used;
  summaries[i] = summary;
}
