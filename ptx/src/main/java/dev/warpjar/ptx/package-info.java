/** GPU generations, PTX targets and versions, and the signatures of kernels. */
@NullMarked
package dev.warpjar.ptx;

import org.jspecify.annotations.NullMarked;
