/** The observer that looks for the bugs which a GPU would run through. */
@NullMarked
package dev.warpjar.backend.fake.check;

import org.jspecify.annotations.NullMarked;
