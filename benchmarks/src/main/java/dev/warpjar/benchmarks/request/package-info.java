/** A whole request: two arrays go up, saxpy runs, and one array comes down. */
@NullMarked
package dev.warpjar.benchmarks.request;

import org.jspecify.annotations.NullMarked;
