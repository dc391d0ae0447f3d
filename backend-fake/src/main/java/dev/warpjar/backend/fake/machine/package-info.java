/** The state of a running launch: its blocks, their warps, and the ways to memory. */
@NullMarked
package dev.warpjar.backend.fake.machine;

import org.jspecify.annotations.NullMarked;
