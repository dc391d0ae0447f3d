package dev.warpjar.compiler.codegen;

import dev.warpjar.compiler.signature.AreaInterface;
import dev.warpjar.compiler.signature.CType;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** Writes a field for each constant that a comment has chosen. */
record Constants(JavaTypes types, JavaText out) {
  void write(List<AreaInterface.Constant> constants, List<String> fieldsOfClass) {
    Names names = types.variables(fieldsOfClass);
    Map<String, Long> namesakes =
        constants.stream()
            .collect(Collectors.groupingBy(Constants::lastPart, Collectors.counting()));
    for (AreaInterface.Constant constant : constants) {
      String name =
          names.claim(
              namesakes.getOrDefault(lastPart(constant), 0L) > 1
                  ? constant.name()
                  : lastPart(constant));
      CType type = constant.type();
      Optional<String> enumerator =
          type instanceof CType.Enumeration e ? enumerator(e, constant.bits()) : Optional.empty();
      CType shown = type instanceof CType.Enumeration e && enumerator.isEmpty() ? e.base() : type;
      out.blank()
          .javadoc(
              new Javadoc(constant.doc(), "The value of " + Javadoc.code(constant.name()) + ".")
                  .lines());
      out.line(
          "public static final %s %s = %s;",
          types.of(shown),
          name,
          enumerator.orElseGet(() -> literal(types.of(shown), constant.bits())));
    }
  }

  private static String lastPart(AreaInterface.Constant constant) {
    return constant.name().replaceFirst(".*::(?![^<]*>)", "");
  }

  private Optional<String> enumerator(CType.Enumeration type, long bits) {
    String base = types.of(type.base());
    int index =
        type.constants().stream()
            .map(each -> literal(base, each.value()))
            .toList()
            .indexOf(literal(base, bits));
    return index < 0
        ? Optional.empty()
        : Optional.of(
            types.of(type) + "." + new TypeDeclarations(types, out).constantsOf(type).get(index));
  }

  private static String literal(String type, long bits) {
    return switch (type) {
      case "boolean" -> String.valueOf(bits != 0);
      case "float" -> real(String.valueOf(Float.intBitsToFloat((int) bits)), "f");
      case "double" -> real(String.valueOf(Double.longBitsToDouble(bits)), "d");
      default -> TypeDeclarations.literal(type, bits);
    };
  }

  private static String real(String text, String suffix) {
    return text.replace("Infinity", "1 / 0").replace("NaN", "0 / 0") + suffix;
  }
}
