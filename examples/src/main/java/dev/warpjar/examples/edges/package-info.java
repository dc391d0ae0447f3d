/** Blur and edge detection on a picture. The kernels are in {@code filters.cu}. */
@NullMarked
package dev.warpjar.examples.edges;

import org.jspecify.annotations.NullMarked;
