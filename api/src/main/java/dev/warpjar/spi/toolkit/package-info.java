/**
 * The services through which {@code warpjar-backend-ffm} offers cuBLAS, NVRTC and NVTX to every
 * backend. Only Warpjar's own modules see them, so they can change with each release.
 */
@NullMarked
package dev.warpjar.spi.toolkit;

import org.jspecify.annotations.NullMarked;
