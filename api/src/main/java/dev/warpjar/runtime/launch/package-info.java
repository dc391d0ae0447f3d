/** Modules, kernels and arguments. */
@NullMarked
package dev.warpjar.runtime.launch;

import org.jspecify.annotations.NullMarked;
