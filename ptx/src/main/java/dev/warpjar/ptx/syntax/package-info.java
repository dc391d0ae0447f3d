/** The syntax tree of PTX, and the only parser: {@link dev.warpjar.ptx.syntax.PtxModule#parse}. */
@NullMarked
package dev.warpjar.ptx.syntax;

import org.jspecify.annotations.NullMarked;
