/** A query on an Apache Arrow file, made of the calls of dev.warpjar.algorithms. */
@NullMarked
package dev.warpjar.examples.groupby;

import org.jspecify.annotations.NullMarked;
