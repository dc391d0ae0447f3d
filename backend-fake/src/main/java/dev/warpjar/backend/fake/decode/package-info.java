/** What an instruction family sees: the instruction to decode, and the registers to work on. */
@NullMarked
package dev.warpjar.backend.fake.decode;

import org.jspecify.annotations.NullMarked;
