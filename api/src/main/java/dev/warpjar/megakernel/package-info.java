/**
 * Phases that repeat on the device, planned for each device and workload. {@code
 * docs/megakernels.md} is the manual.
 */
@NullMarked
package dev.warpjar.megakernel;

import org.jspecify.annotations.NullMarked;
