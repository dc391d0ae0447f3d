/** A table of pages and an array of structs. */
@NullMarked
package dev.warpjar.examples.pages;

import org.jspecify.annotations.NullMarked;
