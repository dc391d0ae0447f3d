/** Turns an area's sources into checked variants and cubins. */
@NullMarked
package dev.warpjar.compiler.area;

import org.jspecify.annotations.NullMarked;
