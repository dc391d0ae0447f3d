/**
 * Matrix multiplication. A {@link dev.warpjar.blas.Matmul} describes a product, and a {@link
 * dev.warpjar.blas.Blas} queues it. No argument may be null.
 */
@NullMarked
package dev.warpjar.blas;

import org.jspecify.annotations.NullMarked;
