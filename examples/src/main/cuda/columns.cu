// Brings a batch of Arrow's columns into one form, for a query that filters, groups and sums.
#include <warpjar/grid.cuh>

/// As Arrow lays one out.
/// @nullable validity
struct Column {
  const void* data;
  /// A bit for each row that is not null. It is left out if none is.
  const unsigned char* validity;
  int bytes;
  bool isFloating;
};

__device__ bool has(Column column, int row) { return !column.validity || column.validity[row / 8] >> row % 8 & 1; }

__device__ long long integerAt(Column column, int row) {
  return column.bytes == 4 ? static_cast<const int*>(column.data)[row] : static_cast<const long long*>(column.data)[row];
}

__device__ double numberAt(Column column, int row) {
  if (!column.isFloating) return integerAt(column, row);
  return column.bytes == 4 ? static_cast<const float*>(column.data)[row] : static_cast<const double*>(column.data)[row];
}

/// A row passes if nothing is tested, or its tested value is above the limit.
/// @param amounts the values as longs, or as the bits of doubles. A null is 0
/// @param withKey whether the row passes and has a key
/// @param withoutKey whether it passes and its key is null
extern "C" __global__ void widen(int rows, Column key, Column value, Column tested, bool isTested, double limit,
                                 long long* keys, long long* amounts, int* present, bool* withKey, bool* withoutKey) {
  long long row = warpjar::thread_index();
  if (row >= rows) return;
  bool passes = !isTested || (has(tested, row) && numberAt(tested, row) > limit);
  keys[row] = has(key, row) ? integerAt(key, row) : 0;
  amounts[row] = !has(value, row) ? 0 : value.isFloating ? __double_as_longlong(numberAt(value, row)) : integerAt(value, row);
  present[row] = has(value, row);
  withKey[row] = passes && has(key, row);
  withoutKey[row] = passes && !has(key, row);
}
