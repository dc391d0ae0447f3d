package dev.warpjar.compiler.debuginfo;

import dev.warpjar.ptx.syntax.MangledName;
import java.util.stream.Collectors;

/** Writes types for people to read. */
final class Spelling {
  private Spelling() {}

  /** Keeps typedefs and qualifiers. */
  static String asWritten(DebugEntry type) {
    return spell(type, true);
  }

  static String canonical(DebugEntry type) {
    return spell(type, false);
  }

  /** nvcc numbers the types that have no name, and the numbers change with the headers. */
  static boolean isUnnamed(DebugEntry type) {
    return type.name().matches("_Z.*Ut[0-9]*_E")
        || MangledName.lastPart(type.name()).matches("(__[CE][0-9]+)?|_Z.*");
  }

  private static String spell(DebugEntry entry, boolean aliases) {
    DebugEntry type = aliases ? entry : entry.plain();
    return switch (type.tag()) {
      case DebugEntry.CONST -> qualified("const", type.type());
      case DebugEntry.VOLATILE -> qualified("volatile", type.type());
      case DebugEntry.RESTRICT -> spell(type.type(), aliases);
      case DebugEntry.POINTER -> spell(type.type(), aliases) + "*";
      case DebugEntry.REFERENCE, DebugEntry.RVALUE_REFERENCE -> spell(type.type(), aliases) + "&";
      case DebugEntry.FUNCTION_TYPE -> spell(type.type(), aliases) + "()";
      case DebugEntry.ARRAY ->
          spell(type.type(), aliases)
              + type.children(DebugEntry.SUBRANGE).stream()
                  .map(range -> "[" + range.number(DebugEntry.AT_COUNT) + "]")
                  .collect(Collectors.joining());
      default -> isUnnamed(type) ? "(unnamed)" : MangledName.lastPart(type.name());
    };
  }

  private static String qualified(String qualifier, DebugEntry type) {
    String inner = asWritten(type);
    return inner.endsWith("*") ? inner + " " + qualifier : qualifier + " " + inner;
  }
}
