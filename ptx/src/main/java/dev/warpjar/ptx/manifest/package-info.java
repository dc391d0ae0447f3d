/** The manifest that the compiler writes beside an area's files and the runtime reads. */
@NullMarked
package dev.warpjar.ptx.manifest;

import org.jspecify.annotations.NullMarked;
