package dev.warpjar.compiler.codegen;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.warpjar.compiler.signature.CType;
import java.util.stream.Collectors;

/** Names the records and enums, and their components. */
final class TypeNames {
  static final int READABLE_LENGTH = 80;

  /** What a file name's 255 bytes leave beside "$", "$Fields_" and ".class". */
  private static final int MOST_BYTES = 240;

  private static final String DYNAMIC_EXTENT = ",\\s*18446744073709551615U?L*";

  private TypeNames() {}

  /** A name that release 0.1.0 gave stays, unless its class could not have been written. */
  static String of(CType.Declared type, String outerClass, boolean asFirstRelease) {
    String first = Names.typeName(type.name());
    if (asFirstRelease
        && (outerClass + first).getBytes(UTF_8).length <= MOST_BYTES + "$Fields_".length()) {
      return first;
    }
    String name =
        Names.typeName(type.name().replaceAll(DYNAMIC_EXTENT, "").replaceFirst("#.*", ""));
    String template = Names.typeName(type.name().replaceFirst("<.*", ""));
    return name.length() <= READABLE_LENGTH
        ? name
        : template.substring(0, Math.min(template.length(), READABLE_LENGTH));
  }

  /** Tells whether a record's file name has room for a class within it. */
  static boolean hasRoomForFields(String outerClass, String record) {
    return (outerClass + record).getBytes(UTF_8).length <= MOST_BYTES;
  }

  /**
   * Release 0.1.0 kept nvcc's codes for letters, and the underscores of a library's private fields.
   */
  static String ofField(String name, boolean asFirstRelease) {
    if (!asFirstRelease) {
      return name.replaceFirst("^__+(\\p{L}.*?)_*$", "$1");
    }
    return name.codePoints()
        .mapToObj(
            c ->
                c < 0x80 ? Character.toString(c) : (c <= 0xFFFF ? "_u%04x" : "_U%08x").formatted(c))
        .collect(Collectors.joining());
  }
}
