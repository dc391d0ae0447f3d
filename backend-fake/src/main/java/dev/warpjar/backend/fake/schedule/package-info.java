/** Who runs when: blocks on host threads, and warps within a block. */
@NullMarked
package dev.warpjar.backend.fake.schedule;

import org.jspecify.annotations.NullMarked;
