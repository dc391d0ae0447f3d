/** Floating-point formats and their arithmetic, on raw bits, as an H100 computes it. */
@NullMarked
package dev.warpjar.backend.fake.isa.number;

import org.jspecify.annotations.NullMarked;
