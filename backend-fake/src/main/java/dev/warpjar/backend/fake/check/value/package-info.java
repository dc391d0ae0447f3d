/** Follows undefined values, bit by bit, to where they matter. */
@NullMarked
package dev.warpjar.backend.fake.check.value;

import org.jspecify.annotations.NullMarked;
