/** Arrays of structs, and tables of pointers. */
@NullMarked
package dev.warpjar.benchmarks.structs;

import org.jspecify.annotations.NullMarked;
