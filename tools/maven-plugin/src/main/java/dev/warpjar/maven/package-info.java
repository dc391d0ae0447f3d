/** The goals of the Maven plugin. The compiler does their work. */
@NullMarked
package dev.warpjar.maven;

import org.jspecify.annotations.NullMarked;
