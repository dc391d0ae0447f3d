/** What the examples that print their results share. */
@NullMarked
package dev.warpjar.examples.output;

import org.jspecify.annotations.NullMarked;
