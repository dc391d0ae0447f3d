/** The bytes of a simulated device, and the addresses that lead to them. */
@NullMarked
package dev.warpjar.backend.fake.memory;

import org.jspecify.annotations.NullMarked;
