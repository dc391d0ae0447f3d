/** What the runtime costs: launches, graphs, copies, allocation and start-up, beside the peers. */
@NullMarked
package dev.warpjar.benchmarks.runtime;

import org.jspecify.annotations.NullMarked;
