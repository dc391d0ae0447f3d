package dev.warpjar.compiler.signature;

import dev.warpjar.compiler.signature.CType.Array;
import dev.warpjar.compiler.signature.CType.Enumeration;
import dev.warpjar.compiler.signature.CType.Pointer;
import dev.warpjar.compiler.signature.CType.Scalar;
import dev.warpjar.compiler.signature.CType.Struct;
import java.util.Optional;

/**
 * The first place where two types disagree.
 *
 * @param path from the outer value to that place, such as {@code .origin.x}, or empty
 */
public record TypeDifference(String path, String first, String second) {
  /** Compares layout and meaning. Comments and the names of typedefs do not count. */
  public static Optional<TypeDifference> between(CType a, CType b) {
    if (a instanceof Struct x && b instanceof Struct y) {
      return betweenFields(x, y).or(() -> unlessEqual(describe(x), describe(y)));
    }
    if (a instanceof Array x && b instanceof Array y && x.length() == y.length()) {
      return between(x.element(), y.element()).map(inner -> inner.within("[]"));
    }
    return unlessEqual(describe(a), describe(b));
  }

  private static Optional<TypeDifference> betweenFields(Struct a, Struct b) {
    for (int i = 0; i < Math.min(a.fields().size(), b.fields().size()); i++) {
      Member x = a.fields().get(i);
      Member y = b.fields().get(i);
      Optional<TypeDifference> difference =
          unlessEqual(place(x), place(y))
              .or(() -> between(x.type(), y.type()).map(inner -> inner.within("." + x.name())));
      if (difference.isPresent()) {
        return difference;
      }
    }
    return Optional.empty();
  }

  private static String place(Member field) {
    return "a struct with " + field.name() + " at byte " + field.offset();
  }

  private static String describe(CType type) {
    return switch (type) {
      case Scalar scalar -> scalar.toString();
      case Pointer pointer -> "a pointer to " + pointer.pointee();
      case Array array -> "an array of " + array.length();
      case Struct struct ->
          "struct %s of %s fields and %s bytes"
              .formatted(struct.name(), struct.fields().size(), struct.sizeBytes());
      case Enumeration e ->
          "enum %s : %s %s"
              .formatted(
                  e.name(),
                  e.base(),
                  e.constants().stream().map(c -> c.name() + " = " + c.value()).toList());
    };
  }

  public static Optional<TypeDifference> unlessEqual(String first, String second) {
    return first.equals(second)
        ? Optional.empty()
        : Optional.of(new TypeDifference("", first, second));
  }

  private TypeDifference within(String outer) {
    return new TypeDifference(outer + path, first, second);
  }
}
