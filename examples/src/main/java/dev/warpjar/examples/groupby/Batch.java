package dev.warpjar.examples.groupby;

import org.apache.arrow.vector.BaseFixedWidthVector;
import org.apache.arrow.vector.BaseIntVector;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.Float4Vector;
import org.apache.arrow.vector.Float8Vector;
import org.apache.arrow.vector.FloatingPointVector;
import org.apache.arrow.vector.IntVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;

/** The columns that a query uses. Arrow's reader refills them with each batch of rows. */
record Batch(
    BaseFixedWidthVector key,
    BaseFixedWidthVector value,
    @Nullable BaseFixedWidthVector tested,
    double limit) {
  static BaseFixedWidthVector column(VectorSchemaRoot table, String name, boolean mayBeFloating) {
    FieldVector vector = table.getVector(name);
    if (vector == null) {
      throw new IllegalArgumentException(
          "There is no column %s. Name one of %s."
              .formatted(
                  name, table.getSchema().getFields().stream().map(Field::getName).toList()));
    }
    boolean isWhole = vector instanceof IntVector || vector instanceof BigIntVector;
    boolean isFloating = vector instanceof Float4Vector || vector instanceof Float8Vector;
    if (vector.getField().getDictionary() != null || !(isWhole || (mayBeFloating && isFloating))) {
      throw new IllegalArgumentException(
          "The column %s cannot be used there. Name one of signed integers%s of 32 or 64 bits, without a dictionary."
              .formatted(vector.getField(), mayBeFloating ? " or floats" : ""));
    }
    return (BaseFixedWidthVector) vector;
  }

  int rows() {
    return key.getValueCount();
  }

  boolean sumsFloats() {
    return value instanceof FloatingPointVector;
  }

  static double numberAt(BaseFixedWidthVector column, int row) {
    return column instanceof FloatingPointVector floats
        ? floats.getValueAsDouble(row)
        : (double) integerAt(column, row);
  }

  static long integerAt(BaseFixedWidthVector column, int row) {
    return ((BaseIntVector) column).getValueAsLong(row);
  }
}
