/** The tuner beside an exhaustive search, and what a profile costs. */
@NullMarked
package dev.warpjar.benchmarks.tuning;

import org.jspecify.annotations.NullMarked;
