/** The device-wide algorithms beside CUB, torch and CuPy. */
@NullMarked
package dev.warpjar.benchmarks.algorithms;

import org.jspecify.annotations.NullMarked;
