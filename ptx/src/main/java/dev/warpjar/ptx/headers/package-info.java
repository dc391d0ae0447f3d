/** The C++ headers that come with Warpjar. */
@NullMarked
package dev.warpjar.ptx.headers;

import org.jspecify.annotations.NullMarked;
