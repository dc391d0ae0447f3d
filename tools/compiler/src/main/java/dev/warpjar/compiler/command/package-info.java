/** What the command line needs beyond a build. */
@NullMarked
package dev.warpjar.compiler.command;

import org.jspecify.annotations.NullMarked;
