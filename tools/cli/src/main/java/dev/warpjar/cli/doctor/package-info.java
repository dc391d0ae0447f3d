/** {@code warpjar doctor}: an examination, its report, and two ways to print that. */
@NullMarked
package dev.warpjar.cli.doctor;

import org.jspecify.annotations.NullMarked;
