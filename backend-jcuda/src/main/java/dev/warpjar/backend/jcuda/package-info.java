/** The {@code jcuda} backend: JCuda's native library, its handle objects, and a driver. */
@NullMarked
package dev.warpjar.backend.jcuda;

import org.jspecify.annotations.NullMarked;
