package dev.warpjar.backend.fake.compute;

import static dev.warpjar.backend.fake.compute.Type.F32;
import static dev.warpjar.backend.fake.compute.Type.U32;

import dev.warpjar.backend.fake.compute.number.FloatArithmetic;
import dev.warpjar.backend.fake.compute.number.FloatFormat;
import dev.warpjar.backend.fake.decode.UnsupportedInstruction;
import java.util.function.LongBinaryOperator;

/** What {@code atom} and {@code red} compute. Reading and writing memory is the caller's part. */
public final class AtomicArithmetic {
  private AtomicArithmetic() {}

  /**
   * Returns the function from the old value and the operand to the new value. Bits above the type
   * mean nothing, in all three.
   *
   * @param global whether the address is in global memory, where f32 subnormals are flushed
   * @throws UnsupportedInstruction for {@code cas}, and for an operation that the type lacks
   */
  public static LongBinaryOperator of(String operation, String type, boolean global) {
    Type t = Type.named(type);
    LaneFunction function =
        t.each(t.isFloat() ? onFloats(operation, t, global) : onIntegers(operation, t));
    return (old, operand) -> function.apply(old, operand, 0);
  }

  private static LaneFunction onIntegers(String operation, Type t) {
    return switch (operation) {
      case "and", "or", "xor" -> LogicInstructions.connective(operation);
      case "exch" -> (_, b, _) -> b;
      case "add" -> (old, b, _) -> old + b;
      case "min" -> IntegerInstructions.min(t);
      case "max" -> IntegerInstructions.max(t);
      case "inc" -> (old, b, _) -> U32.rank(old) >= U32.rank(b) ? 0 : old + 1;
      case "dec" -> (old, b, _) -> (int) old == 0 || U32.rank(old) > U32.rank(b) ? b : old - 1;
      default -> throw lacks(t, operation);
    };
  }

  private static LaneFunction onFloats(String operation, Type t, boolean global) {
    FloatArithmetic floats = FloatArithmetic.nearest(t.format(), t == F32 && global);
    // Global memory passes on an f64 NaN as it is, without making it quiet.
    FloatFormat f64 = FloatFormat.F64;
    return switch (operation) {
      case "add" ->
          t == Type.F64 && global
              ? (old, b, _) -> f64.isNaN(b) ? b : f64.isNaN(old) ? old : floats.add(old, b)
              : (old, b, _) -> floats.add(b, old);
      case "min" -> (old, b, _) -> floats.min(old, b);
      case "max" -> (old, b, _) -> floats.max(old, b);
      default -> throw lacks(t, operation);
    };
  }

  private static UnsupportedInstruction lacks(Type t, String operation) {
    return new UnsupportedInstruction("the type ." + t + " has no atomic ." + operation);
  }
}
