package dev.warpjar.cli.run;

import java.nio.file.Path;
import java.util.Optional;

/** One ARG of the command line. */
sealed interface Argument permits Argument.Scalar, Argument.FromFile, Argument.Zeros, MapArgument {
  /** A number, boxed at its type's width. */
  record Scalar(ScalarType type, Number value) implements Argument {}

  /** An array that holds a file, and is written to another afterwards if that is present. */
  record FromFile(Path from, Optional<Path> output) implements Argument {}

  /** An array that starts as zeros. */
  record Zeros(long bytes, Path to) implements Argument {
    @Override
    public Optional<Path> output() {
      return Optional.of(to);
    }
  }

  /** Returns where this is written once the kernel has succeeded. */
  default Optional<Path> output() {
    return Optional.empty();
  }

  /**
   * Reads an ARG. Only its last path may hold a colon.
   *
   * @throws IllegalArgumentException with the cause and the remedy
   */
  static Argument parse(String text) {
    String[] parts = text.split(":", 2);
    String rest = parts.length == 2 ? parts[1] : "";
    return switch (parts[0]) {
      case "in" -> new FromFile(Path.of(fields(rest, 1, "in:PATH")[0]), Optional.empty());
      case "inout" -> {
        String[] paths = fields(rest, 2, "inout:FROM:TO");
        yield new FromFile(Path.of(paths[0]), Optional.of(Path.of(paths[1])));
      }
      case "out" -> {
        String[] fields = fields(rest, 2, "out:BYTES:PATH");
        if (!fields[0].matches("[0-9]{1,18}")) {
          throw new IllegalArgumentException(
              "its size is not a number of bytes. Write it like out:4096:result.bin.");
        }
        yield new Zeros(Long.parseLong(fields[0]), Path.of(fields[1]));
      }
      case "map" -> MapArgument.parse(rest);
      default -> {
        ScalarType type = ScalarType.named(parts[0]).orElseThrow(Argument::unknownType);
        yield new Scalar(type, type.parse(rest));
      }
    };
  }

  private static String[] fields(String text, int count, String form) {
    String[] fields = text.split(":", count);
    if (fields.length < count || fields[0].isEmpty() || fields[count - 1].isEmpty()) {
      throw new IllegalArgumentException("a part is missing. Write " + form + ".");
    }
    return fields;
  }

  private static IllegalArgumentException unknownType() {
    return new IllegalArgumentException(
        "it does not start with a type. Write a number like i32:7 (i8 to u64, f16, f32, f64),"
            + " an array as in:PATH, out:BYTES:PATH or inout:FROM:TO, or a tensor map as "
            + MapArgument.FORM
            + ".");
  }
}
