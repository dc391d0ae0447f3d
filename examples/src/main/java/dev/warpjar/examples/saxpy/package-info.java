/** The smallest program: one kernel, through its generated class. */
@NullMarked
package dev.warpjar.examples.saxpy;

import org.jspecify.annotations.NullMarked;
