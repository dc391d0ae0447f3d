/** Runs rules on a backend and reports on them, for JUnit and for the command line alike. */
@NullMarked
package dev.warpjar.tck.run;

import org.jspecify.annotations.NullMarked;
