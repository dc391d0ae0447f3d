package dev.warpjar.examples.edges;

/** An upright picture: rows from the top, of pixels with 8 bits of alpha, red, green and blue. */
@SuppressWarnings("ArrayRecordComponent") // Pictures are neither compared nor changed.
record Picture(int width, int height, int[] argb) {}
