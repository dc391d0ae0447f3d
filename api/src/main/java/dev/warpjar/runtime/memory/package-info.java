/** Pools, the cache of blocks, budgets, and who still uses what. */
@NullMarked
package dev.warpjar.runtime.memory;

import org.jspecify.annotations.NullMarked;
