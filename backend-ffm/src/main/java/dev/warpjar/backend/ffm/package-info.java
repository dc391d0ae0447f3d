/** The {@code ffm} backend: a table of the driver's symbols, one way to call them, a driver. */
@NullMarked
package dev.warpjar.backend.ffm;

import org.jspecify.annotations.NullMarked;
