package dev.warpjar.ptx.syntax;

import dev.warpjar.ptx.KernelParameter;
import dev.warpjar.ptx.KernelParameter.Kind;
import java.util.List;
import java.util.Optional;

/**
 * A declared register, parameter or piece of memory. Words are kept without their dots.
 *
 * @param space {@code reg}, {@code param}, {@code local}, {@code shared}, {@code global} and so on
 * @param type {@code u32}, {@code pred}, {@code texref} and so on
 * @param vectorLength 1 unless it is declared {@code .v2}, {@code .v4} or {@code .v8}
 * @param dimensions an array's extents, with 0 for one that is left open
 * @param rangeCount N of {@code name<N>}, which declares name0 to name(N-1); else -1
 */
public record Variable(
    String name,
    String space,
    String type,
    int vectorLength,
    int alignmentBytes,
    List<Long> dimensions,
    int rangeCount,
    boolean isExtern,
    boolean isPointer,
    Optional<Operand> initializer,
    int line)
    implements Statement {

  /** Returns the size of a scalar of a type, or 0 for a word that names no type. */
  public static int bytesOf(String type) {
    return switch (type) {
      case "pred", "b8", "u8", "s8" -> 1;
      case "b16", "u16", "s16", "f16", "bf16" -> 2;
      case "b32", "u32", "s32", "f32", "f16x2", "bf16x2", "tf32" -> 4;
      case "b64", "u64", "s64", "f64", "texref", "samplerref", "surfref" -> 8;
      case "b128" -> 16;
      default -> 0;
    };
  }

  /** Returns the size of the whole variable: 0 for an array that is left open. */
  public long sizeBytes() {
    long bytes = (long) bytesOf(type) * vectorLength;
    for (long extent : dimensions) {
      bytes = Math.multiplyExact(bytes, extent);
    }
    return bytes;
  }

  KernelParameter asParameter() {
    StringBuilder typeName = new StringBuilder(vectorLength > 1 ? ".v" + vectorLength : "");
    typeName.append('.').append(type);
    dimensions.forEach(extent -> typeName.append('[').append(extent).append(']'));
    int bytes = (int) Math.min(sizeBytes(), Integer.MAX_VALUE);
    return new KernelParameter(name, typeName.toString(), kind(), bytes, alignmentBytes);
  }

  private Kind kind() {
    if (!dimensions.isEmpty() || vectorLength > 1) {
      return Kind.BYTES;
    }
    if (isPointer) {
      return Kind.POINTER;
    }
    return switch (type) {
      case "u8", "u16", "u32", "u64", "s8", "s16", "s32", "s64" -> Kind.INTEGER;
      case "f16", "f32", "f64" -> Kind.FLOAT;
      default -> Kind.BYTES;
    };
  }
}
