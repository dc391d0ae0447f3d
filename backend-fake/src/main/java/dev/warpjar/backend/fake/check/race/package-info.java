/** What orders accesses, within a launch and between streams, and what races. */
@NullMarked
package dev.warpjar.backend.fake.check.race;

import org.jspecify.annotations.NullMarked;
