/** Megakernels beside the same loops written by hand in C++. */
@NullMarked
package dev.warpjar.benchmarks.megakernel;

import org.jspecify.annotations.NullMarked;
