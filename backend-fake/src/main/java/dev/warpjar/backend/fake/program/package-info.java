/** A function of PTX made flat: names resolved, blocks ordered, registers given slots. */
@NullMarked
package dev.warpjar.backend.fake.program;

import org.jspecify.annotations.NullMarked;
