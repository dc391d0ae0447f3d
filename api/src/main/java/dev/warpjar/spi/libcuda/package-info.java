/**
 * How NVIDIA's driver is found and judged, written once for Warpjar's two real backends and
 * exported only to them. They supply every native call.
 */
@NullMarked
package dev.warpjar.spi.libcuda;

import org.jspecify.annotations.NullMarked;
