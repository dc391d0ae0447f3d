/**
 * The instructions that compute values, one family a file. Where the ISA leaves a result open, they
 * give what an H100 gives.
 */
@NullMarked
package dev.warpjar.backend.fake.compute;

import org.jspecify.annotations.NullMarked;
