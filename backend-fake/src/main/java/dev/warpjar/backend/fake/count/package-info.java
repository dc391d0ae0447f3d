/** The observer that counts coverage and memory traffic. */
@NullMarked
package dev.warpjar.backend.fake.count;

import org.jspecify.annotations.NullMarked;
