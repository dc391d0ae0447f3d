/** Turns a kernel and the functions that it calls into one array of steps. */
@NullMarked
package dev.warpjar.backend.fake.link;

import org.jspecify.annotations.NullMarked;
