/** Exact nearest neighbours: a file format, a search that a service can share, and a command. */
@NullMarked
package dev.warpjar.examples.knn;

import org.jspecify.annotations.NullMarked;
