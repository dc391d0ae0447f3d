/** What an instruction does to the machine: to memory, to control and to other lanes. */
@NullMarked
package dev.warpjar.backend.fake.effect;

import org.jspecify.annotations.NullMarked;
