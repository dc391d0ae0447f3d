/** The entry point of {@code examples/run}. Each example has a package of its own. */
@NullMarked
package dev.warpjar.examples;

import org.jspecify.annotations.NullMarked;
