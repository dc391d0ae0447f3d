/** Breadth-first search as a megakernel. */
@NullMarked
package dev.warpjar.examples.bfs;

import org.jspecify.annotations.NullMarked;
