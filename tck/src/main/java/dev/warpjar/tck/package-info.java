/** Certifies a backend against {@code docs/specification.md}: extend {@link BackendTck}. */
@NullMarked
package dev.warpjar.tck;

import org.jspecify.annotations.NullMarked;
