/**
 * How NVIDIA's driver is found and judged, written once for Warpjar's two real backends and
 * exported only to them. They supply every native call.
 */
@NullMarked
package dev.warpjar.backend.common;

import org.jspecify.annotations.NullMarked;
