/** Matrix products beside torch's. */
@NullMarked
package dev.warpjar.benchmarks.matmul;

import org.jspecify.annotations.NullMarked;
