package dev.warpjar.backend.fake.compute;

import dev.warpjar.backend.fake.compute.number.FloatFormat;
import dev.warpjar.backend.fake.decode.Decoding;
import dev.warpjar.backend.fake.decode.UnsupportedInstruction;
import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** An instruction's type: one element, or a pair of them in one register. */
enum Type {
  PRED(1),
  B1(1),
  B16(16),
  B32(32),
  B64(64),
  U2(2),
  U4(4),
  U8(8),
  U16(16),
  U32(32),
  U64(64),
  S2(2),
  S4(4),
  S8(8),
  S16(16),
  S32(32),
  S64(64),
  U16X2(16),
  S16X2(16),
  E4M3(8, FloatFormat.E4M3),
  E5M2(8, FloatFormat.E5M2),
  E4M3X2(8, FloatFormat.E4M3),
  E5M2X2(8, FloatFormat.E5M2),
  F16(16, FloatFormat.F16),
  BF16(16, FloatFormat.BF16),
  F16X2(16, FloatFormat.F16),
  BF16X2(16, FloatFormat.BF16),
  TF32(32, FloatFormat.TF32),
  F32(32, FloatFormat.F32),
  F32X2(32, FloatFormat.F32),
  F64(64, FloatFormat.F64);

  private static final Map<String, Type> BY_NAME =
      Arrays.stream(values()).collect(Collectors.toUnmodifiableMap(Type::toString, type -> type));

  private final String spelling = name().toLowerCase(Locale.ROOT);
  private final boolean signed = spelling.startsWith("s");
  private final boolean pair = spelling.endsWith("x2");
  private final int bits;
  private final @Nullable FloatFormat format;

  Type(int bits) {
    this(bits, null);
  }

  Type(int bits, @Nullable FloatFormat format) {
    this.bits = bits;
    this.format = format;
  }

  static Type named(String name) {
    Type type = BY_NAME.get(name);
    if (type == null) {
      throw new UnsupportedInstruction("the type ." + name + " is not supported");
    }
    return type;
  }

  /** Takes the instruction's next type, which must be one of those given. */
  static Type take(Decoding instruction, Type... allowed) {
    return take(instruction, Arrays.asList(allowed)::contains);
  }

  static Type take(Decoding instruction, Predicate<Type> allowed) {
    Type type = peek(instruction);
    if (!allowed.test(type)) {
      throw new UnsupportedInstruction("it does not take the type ." + type);
    }
    instruction.take(type.spelling);
    return type;
  }

  /** Returns the instruction's next type without taking it. */
  static Type peek(Decoding instruction) {
    for (String modifier : instruction.modifiers()) {
      Type type = BY_NAME.get(modifier);
      if (type != null) {
        return type;
      }
    }
    throw new UnsupportedInstruction("a type is missing or not supported");
  }

  /** Returns the width of one element. */
  int bits() {
    return bits;
  }

  /** Returns the integer type of the same signedness and another width. */
  Type withBits(int width) {
    return named((signed ? "s" : "u") + width);
  }

  boolean isSigned() {
    return signed;
  }

  boolean isPair() {
    return pair;
  }

  boolean isFloat() {
    return format != null;
  }

  /** Tells whether this is a signed or unsigned scalar as wide as a register. */
  boolean isInteger() {
    return (signed || spelling.startsWith("u")) && !pair && bits >= 16;
  }

  boolean isUntyped() {
    return this == B16 || this == B32 || this == B64;
  }

  /** Tells whether float arithmetic takes this type. */
  boolean isArithmeticFloat() {
    return isFloat() && bits >= 16 && this != TF32;
  }

  FloatFormat format() {
    if (format == null) {
      throw new UnsupportedInstruction("it does not take the type ." + this);
    }
    return format;
  }

  /** Returns the bits of one element. */
  long mask() {
    return -1L >>> -bits;
  }

  /** Extends the low element to 64 bits, with its sign if it has one. */
  long extend(long value) {
    return (value << -bits >> -bits) & (signed ? -1 : mask());
  }

  /** Returns a number whose order as a {@code long} is the low element's order as an integer. */
  long rank(long value) {
    return (value << -bits) ^ (signed ? 0 : Long.MIN_VALUE);
  }

  long min() {
    return signed ? -1L << (bits - 1) : 0;
  }

  /** Returns the largest integer's bits. */
  long max() {
    return signed ? ~min() : mask();
  }

  /** Limits a signed value to this type's range. */
  long saturate(long value) {
    return Math.clamp(value, min(), this == U64 ? Long.MAX_VALUE : max());
  }

  /** Makes a function of elements one of registers: of a pair, it computes both halves. */
  LaneFunction each(LaneFunction element) {
    if (!pair) {
      return element;
    }
    return (a, b, c) ->
        (element.apply(a, b, c) & mask())
            | ((element.apply(a >>> bits, b >>> bits, c >>> bits) & mask()) << bits);
  }

  @Override
  public String toString() {
    return spelling;
  }
}
