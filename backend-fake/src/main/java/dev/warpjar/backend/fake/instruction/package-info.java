/** The instructions that touch memory, control flow or other threads. */
@NullMarked
package dev.warpjar.backend.fake.instruction;

import org.jspecify.annotations.NullMarked;
