package dev.warpjar.cli.run;

import dev.warpjar.DeviceArray;
import dev.warpjar.TensorMap;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A tensor map of another argument's array.
 *
 * @param argument counted from 1
 */
record MapArgument(
    int argument, String type, List<Long> sizes, List<Long> box, TensorMap.Swizzle swizzle)
    implements Argument {
  static final String FORM = "map:N:TYPE:SIZES:BOX:SWIZZLE";

  private static final String EXTENTS = "([0-9]{1,18}(?:x[0-9]{1,18}){0,9})";
  private static final Pattern PARTS =
      Pattern.compile(
          "([0-9]{1,9}):([iu](?:8|16|32|64)|f16|bf16|f32|f64):"
              + EXTENTS
              + ":"
              + EXTENTS
              + ":(0|32|64|128)");

  /** Reads what follows {@code map:}. */
  static MapArgument parse(String text) {
    Matcher parts = PARTS.matcher(text);
    if (!parts.matches()) {
      throw new IllegalArgumentException(
          "it is not "
              + FORM
              + ". Write it like map:2:f16:96x20:64x16:128, with a type of i8 to u64, f16, bf16, f32 or f64, and a swizzle of 0, 32, 64 or 128.");
    }
    String swizzle = parts.group(5);
    return new MapArgument(
        Integer.parseInt(parts.group(1)),
        parts.group(2),
        extents(parts.group(3)),
        extents(parts.group(4)),
        TensorMap.Swizzle.valueOf(swizzle.equals("0") ? "NONE" : "BYTES_" + swizzle));
  }

  private static List<Long> extents(String text) {
    return Arrays.stream(text.split("x", -1)).map(Long::valueOf).toList();
  }

  TensorMap of(DeviceArray bytes) {
    int elementBytes = Integer.parseInt(type.replaceAll("\\D", "")) / Byte.SIZE;
    DeviceArray whole = bytes.slice(0, bytes.length() / elementBytes * elementBytes);
    DeviceArray elements =
        switch (type) {
          case "i16", "u16" -> whole.asShorts();
          case "i32", "u32" -> whole.asInts();
          case "i64", "u64" -> whole.asLongs();
          case "f16" -> whole.asHalves();
          case "bf16" -> whole.asBFloat16s();
          case "f32" -> whole.asFloats();
          case "f64" -> whole.asDoubles();
          default -> whole;
        };
    TensorMap map =
        TensorMap.of(elements, sizes.stream().mapToLong(Long::longValue).toArray())
            .withBox(
                box.stream()
                    .mapToInt(extent -> (int) Math.min(extent, Integer.MAX_VALUE))
                    .toArray())
            .withSwizzle(swizzle);
    return type.startsWith("u") ? map.asUnsigned() : map;
  }
}
