package dev.warpjar.compiler.debuginfo;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** One node of DWARF's tree, with the few tags and attributes that matter here. */
final class DebugEntry {
  static final int ARRAY = 0x01;
  static final int CLASS = 0x02;
  static final int ENUMERATION = 0x04;
  static final int PARAMETER = 0x05;
  static final int MEMBER = 0x0d;
  static final int POINTER = 0x0f;
  static final int REFERENCE = 0x10;
  static final int STRUCT = 0x13;
  static final int FUNCTION_TYPE = 0x15;
  static final int TYPEDEF = 0x16;
  static final int UNION = 0x17;
  static final int SUBRANGE = 0x21;
  static final int BASE_TYPE = 0x24;
  static final int CONST = 0x26;
  static final int ENUMERATOR = 0x28;
  static final int FUNCTION = 0x2e;
  static final int VARIABLE = 0x34;
  static final int VOLATILE = 0x35;
  static final int RESTRICT = 0x37;
  static final int RVALUE_REFERENCE = 0x42;

  static final int AT_NAME = 0x03;
  static final int AT_BYTE_SIZE = 0x0b;
  static final int AT_BIT_SIZE = 0x0d;
  static final int AT_VALUE = 0x1c;
  static final int AT_COUNT = 0x37;
  static final int AT_OFFSET = 0x38;
  static final int AT_FILE = 0x3a;
  static final int AT_LINE = 0x3b;
  static final int AT_ENCODING = 0x3e;
  static final int AT_TYPE = 0x49;
  static final int AT_LINKAGE_NAME = 0x2007;

  private final int tag;

  /** Each value is a Long, a String or another entry. */
  final Map<Integer, Object> attributes = new HashMap<>();

  final List<DebugEntry> children = new ArrayList<>();

  DebugEntry(int tag) {
    this.tag = tag;
  }

  int tag() {
    return tag;
  }

  /** Returns 0 if the attribute is absent. */
  long number(int attribute) {
    return attributes.get(attribute) instanceof Long number ? number : 0;
  }

  /** Returns the empty string if the attribute is absent. */
  String text(int attribute) {
    return attributes.get(attribute) instanceof String text ? text : "";
  }

  String name() {
    return text(AT_NAME);
  }

  long sizeBytes() {
    return number(AT_BYTE_SIZE);
  }

  /** Returns the type that this entry has or modifies. DWARF leaves it out for {@code void}. */
  DebugEntry type() {
    return Optional.ofNullable((DebugEntry) attributes.get(AT_TYPE)).orElseGet(DebugEntry::nothing);
  }

  private static DebugEntry nothing() {
    DebugEntry nothing = new DebugEntry(0);
    nothing.attributes.put(AT_NAME, "void");
    return nothing;
  }

  /** Looks through typedefs and qualifiers. */
  DebugEntry plain() {
    DebugEntry entry = this;
    while (entry.isAlias()) {
      entry = entry.type();
    }
    return entry;
  }

  boolean isAlias() {
    return tag == TYPEDEF || tag == CONST || tag == VOLATILE || tag == RESTRICT;
  }

  List<DebugEntry> children(int childTag) {
    return children.stream().filter(child -> child.tag == childTag).toList();
  }
}
