/** Tests of kernels that run on every backend at hand: see {@link KernelTest}. */
@NullMarked
package dev.warpjar.junit;

import org.jspecify.annotations.NullMarked;
