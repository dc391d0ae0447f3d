/**
 * The steps between a program's own kernels. Start with {@link dev.warpjar.algorithms.Algorithms}.
 */
@NullMarked
package dev.warpjar.algorithms;

import org.jspecify.annotations.NullMarked;
