/** Areas, their variants, and the choice of one for a device. Nothing here needs a device. */
@NullMarked
package dev.warpjar.area;

import org.jspecify.annotations.NullMarked;
