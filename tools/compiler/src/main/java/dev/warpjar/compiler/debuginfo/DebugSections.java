package dev.warpjar.compiler.debuginfo;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.warpjar.compiler.model.BuildException;
import java.io.ByteArrayOutputStream;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Decodes the DWARF 2 that {@code nvcc -G} spells out as data directives at the end of PTX. */
final class DebugSections {
  private static final Pattern DATUM = Pattern.compile("\\.b(8|16|32|64)\\b|[^\\s,]+");
  private static final int PLUS_CONSTANT = 0x23;

  private record Attribute(int name, int form) {}

  private record Abbreviation(int tag, boolean hasChildren, List<Attribute> attributes) {}

  private record Reference(long offset) {}

  private final ByteBuffer info;
  private final Map<Long, Abbreviation> abbreviations = new HashMap<>();

  private DebugSections(String ptx) {
    info = section(ptx, ".debug_info");
    ByteBuffer table = section(ptx, ".debug_abbrev");
    while (table.hasRemaining()) {
      long code = leb128(table, false);
      if (code != 0) {
        abbreviations.put(code, abbreviation(table));
      }
    }
  }

  /** Returns what the compilation unit declares, or nothing if there is no debug information. */
  static List<DebugEntry> declarations(String ptx) {
    return new DebugSections(ptx).unit();
  }

  private static ByteBuffer section(String ptx, String name) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    Matcher start =
        Pattern.compile("\\.section\\s+" + Pattern.quote(name) + "\\s*\\{").matcher(ptx);
    if (start.find()) {
      Matcher datum = DATUM.matcher(ptx).region(start.end(), ptx.indexOf('}', start.end()));
      int bits = 8;
      while (datum.find()) {
        if (datum.group(1) != null) {
          bits = Integer.parseInt(datum.group(1));
          continue;
        }
        // A symbol is an address, which says nothing about types.
        String word = datum.group();
        boolean isNumber = Character.isDigit(word.charAt(0)) || word.charAt(0) == '-';
        long value = isNumber ? new BigInteger(word).longValue() : 0;
        for (int shift = 0; shift < bits; shift += 8) {
          bytes.write((int) (value >>> shift));
        }
      }
    }
    return ByteBuffer.wrap(bytes.toByteArray()).order(ByteOrder.LITTLE_ENDIAN);
  }

  private static Abbreviation abbreviation(ByteBuffer table) {
    int tag = (int) leb128(table, false);
    boolean hasChildren = table.get() != 0;
    List<Attribute> attributes = new ArrayList<>();
    while (true) {
      Attribute next = new Attribute((int) leb128(table, false), (int) leb128(table, false));
      if (next.name() == 0) {
        return new Abbreviation(tag, hasChildren, attributes);
      }
      attributes.add(next);
    }
  }

  private List<DebugEntry> unit() {
    if (!info.hasRemaining()) {
      return List.of();
    }
    int end = info.getInt() + Integer.BYTES;
    int version = info.getShort();
    if (version > 4) {
      throw unreadable("DWARF version " + version);
    }
    info.position(info.position() + 5); // The table's offset, and the size of an address.
    DebugEntry root = new DebugEntry(0);
    Map<Long, DebugEntry> byOffset = new HashMap<>();
    Deque<DebugEntry> open = new ArrayDeque<>(List.of(root));
    while (info.position() < end && !open.isEmpty()) {
      long offset = info.position();
      Abbreviation shape = abbreviations.get(leb128(info, false));
      if (shape == null) {
        open.pop();
        continue;
      }
      DebugEntry entry = new DebugEntry(shape.tag());
      shape.attributes().forEach(a -> entry.attributes.put(a.name(), value(a.form())));
      byOffset.put(offset, entry);
      open.element().children.add(entry);
      if (shape.hasChildren()) {
        open.push(entry);
      }
    }
    for (DebugEntry entry : byOffset.values()) {
      entry.attributes.computeIfPresent(
          DebugEntry.AT_TYPE, (_, type) -> byOffset.get(((Reference) type).offset()));
    }
    return root.children.getFirst().children;
  }

  private Object value(int form) {
    return switch (form) {
      case 0x0b, 0x0c -> Byte.toUnsignedLong(info.get());
      case 0x05 -> Short.toUnsignedLong(info.getShort());
      case 0x06, 0x17 -> Integer.toUnsignedLong(info.getInt());
      case 0x01, 0x07 -> info.getLong();
      case 0x0d -> leb128(info, true);
      case 0x0f -> leb128(info, false);
      case 0x19 -> 1L;
      case 0x08 -> string();
      case 0x13 -> new Reference(info.getInt());
      case 0x0a -> block(Byte.toUnsignedInt(info.get()));
      case 0x03 -> block(Short.toUnsignedInt(info.getShort()));
      case 0x04 -> block(info.getInt());
      case 0x09, 0x18 -> block((int) leb128(info, false));
      default -> throw unreadable("DWARF form " + form);
    };
  }

  /** The only expression that is needed is a field's "add this offset". */
  private long block(int length) {
    int end = info.position() + length;
    long offset = length > 1 && info.get() == PLUS_CONSTANT ? leb128(info, false) : 0;
    info.position(end);
    return offset;
  }

  private String string() {
    int start = info.position();
    int length = 0;
    while (info.get() != 0) {
      length++;
    }
    return UTF_8.decode(info.slice(start, length)).toString();
  }

  private static long leb128(ByteBuffer bytes, boolean signed) {
    long value = 0;
    int shift = 0;
    byte next;
    do {
      next = bytes.get();
      value |= shift < 64 ? (next & 0x7fL) << shift : 0;
      shift += 7;
    } while (next < 0);
    return signed && shift < 64 && (next & 0x40) != 0 ? value | (-1L << shift) : value;
  }

  private static BuildException unreadable(String what) {
    return new BuildException(
        "this nvcc describes kernels with %s, which Warpjar cannot read: use CUDA 12.9 or 13.0"
            .formatted(what));
  }
}
