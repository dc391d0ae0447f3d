/** Recording and replay. */
@NullMarked
package dev.warpjar.runtime.graph;

import org.jspecify.annotations.NullMarked;
