/** The C++ interface of an area: its kernels, variables and their types. */
@NullMarked
package dev.warpjar.compiler.signature;

import org.jspecify.annotations.NullMarked;
