/** Keeps compiled areas on disk: the cache, the lock and the build's outputs. */
@NullMarked
package dev.warpjar.compiler.store;

import org.jspecify.annotations.NullMarked;
