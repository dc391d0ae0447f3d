/** Recovers an area's C++ interface from the debug sections that nvcc writes. */
@NullMarked
package dev.warpjar.compiler.debuginfo;

import org.jspecify.annotations.NullMarked;
