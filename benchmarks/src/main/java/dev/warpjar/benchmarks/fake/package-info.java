/** The speed and the memory of the fake device. */
@NullMarked
package dev.warpjar.benchmarks.fake;

import org.jspecify.annotations.NullMarked;
