/** What a build is told, and how it answers. */
@NullMarked
package dev.warpjar.compiler.model;

import org.jspecify.annotations.NullMarked;
