/** Descriptions of devices and kernels, and the errors that Warpjar throws. */
@NullMarked
package dev.warpjar.model;

import org.jspecify.annotations.NullMarked;
