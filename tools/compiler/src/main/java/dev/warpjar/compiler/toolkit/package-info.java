/** Finds and runs nvcc and ptxas. */
@NullMarked
package dev.warpjar.compiler.toolkit;

import org.jspecify.annotations.NullMarked;
