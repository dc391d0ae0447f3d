package dev.warpjar.blas;

import dev.warpjar.DeviceArray;

/**
 * The factors of a quantised product: one for all of A or one a row, and likewise for B's columns.
 */
record Scales(DeviceArray.OfFloat ofA, DeviceArray.OfFloat ofB) {
  /** What a plan knows of them. */
  enum Kind {
    NONE,
    WHOLE,
    ROWS,
    COLUMNS,
    ROWS_AND_COLUMNS;

    boolean hasRows() {
      return this == ROWS || this == ROWS_AND_COLUMNS;
    }

    boolean hasColumns() {
      return this == COLUMNS || this == ROWS_AND_COLUMNS;
    }
  }

  Kind kind() {
    if (ofA.length() == 1) {
      return ofB.length() == 1 ? Kind.WHOLE : Kind.COLUMNS;
    }
    return ofB.length() == 1 ? Kind.ROWS : Kind.ROWS_AND_COLUMNS;
  }
}
