// Your own types, operators and predicates for dev.warpjar.algorithms. Each macro defines one kernel,
// which Java passes to Operator.of or Filter.of. Nothing in warpjar::detail is yours to use.
#pragma once

#include <warpjar/algorithms/scan.cuh>
#include <warpjar/algorithms/select.cuh>

/**
 * For reductions and scans. `T combine(T, T)` is associative, and need not be commutative. The last
 * argument is the value that it leaves the other operand unchanged with. T has at most 128 bytes.
 */
#define WARPJAR_OPERATOR(name, T, combine, ...)                                                   \
  extern "C" __global__ void __launch_bounds__(::warpjar::detail::THREADS)                        \
      name(WARPJAR_SCAN_PARAMETERS(T, T), T elementOfProtocol1) {                                 \
    struct Monoid : ::warpjar::detail::Plain<T> {                                                 \
      __device__ T identity() const { return __VA_ARGS__; }                                       \
      __device__ T operator()(const T& a, const T& b) const { return combine(a, b); }             \
    };                                                                                            \
    ::warpjar::detail::scanSegments(Monoid(), WARPJAR_SCAN_ARGUMENTS);                            \
  }

/** For selections. `bool keeps(T, Argument)` gets its second operand from Java, at each call. */
#define WARPJAR_FILTER(name, T, Argument, keeps)                                                  \
  extern "C" __global__ void WARPJAR_SELECT_BOUNDS(T)                                             \
      name(WARPJAR_SELECT_PARAMETERS(T), Argument argument, T elementOfProtocol1) {               \
    ::warpjar::detail::select(WARPJAR_SELECT_ARGUMENTS,                                           \
                              [&](const T& value, long long) { return keeps(value, argument); }); \
  }
