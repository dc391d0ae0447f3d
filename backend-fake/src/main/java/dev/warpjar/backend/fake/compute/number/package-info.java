/** Floating-point formats and their arithmetic, on raw bits, as an H100 computes it. */
@NullMarked
package dev.warpjar.backend.fake.compute.number;

import org.jspecify.annotations.NullMarked;
