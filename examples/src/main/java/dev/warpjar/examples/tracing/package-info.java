/** A backend that prints each call to another backend's driver. It uses only exported packages. */
@NullMarked
package dev.warpjar.examples.tracing;

import org.jspecify.annotations.NullMarked;
