/** A simulated GPU for tests. {@code docs/fake-device.md} is its manual. */
@NullMarked
package dev.warpjar.fake;

import org.jspecify.annotations.NullMarked;
