/** The {@code warpjar} command: its entry point, its subcommands and how it reports failure. */
@NullMarked
package dev.warpjar.cli;

import org.jspecify.annotations.NullMarked;
