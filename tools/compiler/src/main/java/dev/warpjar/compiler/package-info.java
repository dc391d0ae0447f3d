/** Compiles a folder of CUDA sources into areas and the Java classes that launch their kernels. */
@NullMarked
package dev.warpjar.compiler;

import org.jspecify.annotations.NullMarked;
