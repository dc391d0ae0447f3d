/** What the benchmarks share to run Warpjar's own saxpy through other bindings. */
@NullMarked
package dev.warpjar.benchmarks.peers;

import org.jspecify.annotations.NullMarked;
