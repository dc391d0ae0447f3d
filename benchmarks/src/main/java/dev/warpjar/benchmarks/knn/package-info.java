/** The nearest-neighbour example beside torch, and against a search on the CPU. */
@NullMarked
package dev.warpjar.benchmarks.knn;

import org.jspecify.annotations.NullMarked;
