/**
 * The harness. To add a benchmark, implement {@link dev.warpjar.benchmarks.Benchmark} in a package
 * of its own and list it in {@link dev.warpjar.benchmarks.Main}.
 */
@NullMarked
package dev.warpjar.benchmarks;

import org.jspecify.annotations.NullMarked;
