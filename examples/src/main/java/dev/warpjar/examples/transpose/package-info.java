/** Three transposes, and their profile. */
@NullMarked
package dev.warpjar.examples.transpose;

import org.jspecify.annotations.NullMarked;
