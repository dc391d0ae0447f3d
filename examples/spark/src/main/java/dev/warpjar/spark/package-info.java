/** Exact nearest neighbours on Apache Spark, for a base that is too large for one machine. */
@NullMarked
package dev.warpjar.spark;

import org.jspecify.annotations.NullMarked;
