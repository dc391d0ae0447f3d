/** Happens-before, between the threads of a launch and between the commands of streams. */
@NullMarked
package dev.warpjar.backend.fake.race;

import org.jspecify.annotations.NullMarked;
