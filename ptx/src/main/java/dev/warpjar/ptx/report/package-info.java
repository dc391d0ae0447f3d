/** What the fake has counted at each line of the sources, and its reports. */
@NullMarked
package dev.warpjar.ptx.report;

import org.jspecify.annotations.NullMarked;
