/** The rules: a class for each section of the specification, and a method for each rule. */
@NullMarked
package dev.warpjar.tck.rules;

import org.jspecify.annotations.NullMarked;
