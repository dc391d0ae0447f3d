/** Writes Java sources. */
@NullMarked
package dev.warpjar.compiler.codegen;

import org.jspecify.annotations.NullMarked;
