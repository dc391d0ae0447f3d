/** What a rule works with: the driver itself, or a device over a driver that is watched. */
@NullMarked
package dev.warpjar.tck.bench;

import org.jspecify.annotations.NullMarked;
