/** The engine that moves host data, and the copies that users queue. */
@NullMarked
package dev.warpjar.runtime.copy;

import org.jspecify.annotations.NullMarked;
