/** Runs a linked kernel: grids, blocks, warps and their lanes. */
@NullMarked
package dev.warpjar.backend.fake.machine;

import org.jspecify.annotations.NullMarked;
