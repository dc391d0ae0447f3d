/** The Gradle plugin {@code dev.warpjar}. */
@NullMarked
package dev.warpjar.gradle;

import org.jspecify.annotations.NullMarked;
