package dev.warpjar.backend.fake.effect;

import dev.warpjar.backend.fake.machine.Warp;
import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** {@code vprintf}: walks a format, and the buffer in which nvcc has laid out the arguments. */
final class Printf {
  private static final Pattern CONVERSION =
      Pattern.compile(
          "%([-+ #0]*+)(\\*|[0-9]{0,5})(?:\\.(\\*|[0-9]{0,5}))?(hh|ll|[hlLjzt]?)([diouxXcspeEfFgGaA%])");
  private static final int MAX_TEXT_BYTES = 1 << 20;
  private static final int MAX_ARGUMENTS = 32;
  private static final int INTERNAL_ERROR = -2;
  private static final int MAX_WIDTH = 99_999;

  private final Warp warp;
  private final int lane;
  private long nextArgument;
  private int argumentCount;
  private long stringBytes;

  private Printf(Warp warp, int lane, long arguments) {
    this.warp = warp;
    this.lane = lane;
    this.nextArgument = arguments;
  }

  /** Prints, and returns the number of arguments, as a GPU does. */
  static long print(Warp warp, int lane, long[] arguments) {
    if (arguments[0] == 0) {
      return -1;
    }
    if (warp.block.grid.output.hasOverflowed()) {
      return INTERNAL_ERROR;
    }
    Printf call = new Printf(warp, lane, arguments[1]);
    String format = text(warp, lane, arguments[0], MAX_TEXT_BYTES);
    String text =
        CONVERSION
            .matcher(format)
            .replaceAll(match -> Matcher.quoteReplacement(call.convert(match)));
    warp.block.grid.output.print(text, call.nextArgument - arguments[1] + call.stringBytes);
    return call.argumentCount;
  }

  /** Reads a C string of at most some bytes. */
  static String text(Warp warp, int lane, long address, int most) {
    if (address == 0) {
      return "(null)";
    }
    var bytes = new ByteArrayOutputStream();
    while (bytes.size() < Math.min(most, MAX_TEXT_BYTES)) {
      int next = (int) warp.memory.loadGeneric(lane, address + bytes.size(), 1);
      if (next == 0) {
        break;
      }
      bytes.write(next);
    }
    return bytes.toString(StandardCharsets.UTF_8);
  }

  private String convert(MatchResult match) {
    char letter = match.group(5).charAt(0);
    if (letter == '%') {
      return "%";
    }
    // A GPU prints the conversions after its last argument as they stand.
    if (argumentCount >= MAX_ARGUMENTS) {
      return match.group();
    }
    int width = number(match.group(2));
    int precision = match.group(3) == null ? -1 : number(match.group(3));
    var conversion =
        new Conversion(match.group(1) + (width < 0 ? "-" : ""), Math.abs(width), precision, letter);
    return switch (letter) {
      case 'c' -> conversion.ofText(String.valueOf((char) (argument(Integer.BYTES) & 0xFF)));
      case 's' -> {
        String string =
            text(warp, lane, argument(Long.BYTES), precision < 0 ? MAX_TEXT_BYTES : precision);
        stringBytes += string.length();
        yield conversion.ofText(string);
      }
      case 'p' -> {
        long address = argument(Long.BYTES);
        yield conversion.ofText(address == 0 ? "(nil)" : "0x" + Long.toHexString(address));
      }
      case 'd', 'i', 'o', 'u', 'x', 'X' -> {
        int bytes =
            switch (match.group(4)) {
              case "hh" -> Byte.BYTES;
              case "h" -> Short.BYTES;
              case "" -> Integer.BYTES;
              default -> Long.BYTES;
            };
        yield conversion.ofInteger(argument(Math.max(bytes, Integer.BYTES)), bytes);
      }
      default -> conversion.ofReal(Double.longBitsToDouble(argument(Long.BYTES)));
    };
  }

  private int number(String spelling) {
    if (spelling.equals("*")) {
      int given = (int) argument(Integer.BYTES);
      return Math.clamp(given, -MAX_WIDTH, MAX_WIDTH);
    }
    return spelling.isEmpty() ? 0 : Integer.parseInt(spelling);
  }

  private long argument(int bytes) {
    long address = (nextArgument + bytes - 1) & -bytes;
    nextArgument = address + bytes;
    argumentCount++;
    return warp.memory.loadGeneric(lane, address, bytes);
  }
}
