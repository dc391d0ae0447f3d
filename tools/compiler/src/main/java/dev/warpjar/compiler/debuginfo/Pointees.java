package dev.warpjar.compiler.debuginfo;

import dev.warpjar.compiler.signature.CType.Pointer;
import dev.warpjar.compiler.signature.CType.Scalar;
import java.io.File;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Works out which device array a pointer takes. nvcc never gives an alignment, so CUDA's own types
 * are known by name.
 */
final class Pointees {
  private static final Pattern VECTOR =
      Pattern.compile("(u?)(char|short|int|long|longlong|float|double)([1-4])(?:_(16|32)a)?");
  private static final Pattern NARROW_FLOAT =
      Pattern.compile("__(?:(half|nv_bfloat16)(2?)|nv_fp8(?:x([24]))?_(e4m3|e5m2|e8m0))");
  private static final int LONG_BYTES = File.separatorChar == '/' ? 8 : 4;

  private final Map<DebugEntry, Pointer> known = new HashMap<>();

  Pointer pointerTo(DebugEntry pointee) {
    DebugEntry type = pointee.plain();
    Pointer pointer = known.get(type);
    if (pointer == null) {
      pointer = describe(type);
      known.put(type, pointer);
    }
    return pointer;
  }

  private Pointer describe(DebugEntry type) {
    String name = Spelling.canonical(type);
    return switch (type.tag()) {
      case DebugEntry.ARRAY -> {
        Pointer element = pointerTo(type.type());
        yield new Pointer(name, element.element(), element.alignment());
      }
      case DebugEntry.POINTER -> new Pointer(name, Optional.of(Scalar.U64), 8);
      case DebugEntry.BASE_TYPE, DebugEntry.ENUMERATION ->
          new Pointer(name, scalar(type), (int) Math.max(1, type.sizeBytes()));
      case DebugEntry.STRUCT, DebugEntry.CLASS, DebugEntry.UNION ->
          vector(name)
              .or(() -> narrowFloat(name))
              .orElseGet(() -> new Pointer(name, Optional.empty(), alignmentOfFields(type)));
      default -> new Pointer(name, Optional.empty(), 1);
    };
  }

  private int alignmentOfFields(DebugEntry struct) {
    long alignment = 1;
    long places = struct.sizeBytes();
    for (DebugEntry field : struct.children(DebugEntry.MEMBER)) {
      alignment = Math.max(alignment, pointerTo(field.type()).alignment());
      places |= field.number(DebugEntry.AT_OFFSET);
    }
    // A packed struct gives itself away by a size that its widest field does not divide.
    boolean packed =
        struct.sizeBytes() % alignment != 0
            || struct.children(DebugEntry.MEMBER).stream()
                .anyMatch(
                    f -> f.number(DebugEntry.AT_OFFSET) % pointerTo(f.type()).alignment() != 0);
    return packed || places == 0 ? 1 : (int) alignment;
  }

  /** Returns the scalar that a base type, an enum, or CUDA's wrapper of a narrow float is. */
  static Optional<Scalar> scalar(DebugEntry type) {
    long bytes = type.sizeBytes();
    if (type.tag() == DebugEntry.ENUMERATION) {
      return Scalar.integer(bytes, true);
    } else if (type.tag() != DebugEntry.BASE_TYPE) {
      return narrowFloat(type.name())
          .flatMap(Pointer::element)
          .filter(element -> element.sizeBytes() == bytes);
    }
    return switch ((int) type.number(DebugEntry.AT_ENCODING)) {
      case 2 -> Optional.of(Scalar.BOOL);
      case 4 ->
          Optional.of(bytes == 4 ? Scalar.F32 : Scalar.F64).filter(f -> f.sizeBytes() == bytes);
      case 5, 6 -> Scalar.integer(bytes, true);
      default -> Scalar.integer(bytes, false);
    };
  }

  private static Optional<Pointer> vector(String name) {
    Matcher parts = VECTOR.matcher(name);
    if (!parts.matches()) {
      return Optional.empty();
    }
    boolean signed = parts.group(1).isEmpty();
    Optional<Scalar> element =
        switch (parts.group(2)) {
          case "float" -> Optional.of(Scalar.F32);
          case "double" -> Optional.of(Scalar.F64);
          case "char" -> Scalar.integer(1, signed);
          case "short" -> Scalar.integer(2, signed);
          case "int" -> Scalar.integer(4, signed);
          case "long" -> Scalar.integer(LONG_BYTES, signed);
          default -> Scalar.integer(8, signed);
        };
    int lanes = Integer.parseInt(parts.group(3));
    int bytes = (int) element.orElseThrow().sizeBytes();
    int natural = lanes == 3 ? bytes : Math.min(16, lanes * bytes);
    return Optional.of(
        new Pointer(
            name, element, parts.group(4) == null ? natural : Integer.parseInt(parts.group(4))));
  }

  private static Optional<Pointer> narrowFloat(String name) {
    Matcher parts = NARROW_FLOAT.matcher(name);
    if (!parts.matches()) {
      return Optional.empty();
    } else if (parts.group(1) != null) {
      Scalar element = parts.group(1).equals("half") ? Scalar.F16 : Scalar.BF16;
      return Optional.of(new Pointer(name, Optional.of(element), parts.group(2).isEmpty() ? 2 : 4));
    }
    Scalar element = Scalar.valueOf(parts.group(4).toUpperCase(Locale.ROOT));
    int lanes = parts.group(3) == null ? 1 : Integer.parseInt(parts.group(3));
    return Optional.of(new Pointer(name, Optional.of(element), lanes));
  }
}
