/** What Warpjar tells the fake device beyond what a driver learns. It is not for other backends. */
@NullMarked
package dev.warpjar.spi.simulation;

import org.jspecify.annotations.NullMarked;
