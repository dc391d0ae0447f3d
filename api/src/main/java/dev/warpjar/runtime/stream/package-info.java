/** Order, progress and waiting. */
@NullMarked
package dev.warpjar.runtime.stream;

import org.jspecify.annotations.NullMarked;
