/** {@code warpjar run}: one kernel, with arguments from the command line and from files. */
@NullMarked
package dev.warpjar.cli.run;

import org.jspecify.annotations.NullMarked;
