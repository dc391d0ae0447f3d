/** A device's hold on its driver, its health, and what it owns. */
@NullMarked
package dev.warpjar.runtime.context;

import org.jspecify.annotations.NullMarked;
