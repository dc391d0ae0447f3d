package dev.warpjar.compiler.debuginfo;

import dev.warpjar.compiler.model.BuildException;
import dev.warpjar.compiler.signature.CType;
import dev.warpjar.compiler.signature.CType.Enumeration;
import dev.warpjar.compiler.signature.CType.Scalar;
import dev.warpjar.compiler.signature.Member;
import dev.warpjar.ptx.syntax.MangledName;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** Converts DWARF's types. What Java cannot mirror, such as a union, becomes an array of bytes. */
final class DebugTypes {
  private static final int MAX_NESTING = 64;

  /** A Java enum's constants are made in one method, which holds a few thousand. */
  private static final int MAX_CONSTANTS = 1000;

  private static final CType INT128 =
      new CType.Struct(
          "Int128",
          16,
          "A 128-bit integer.",
          List.of(
              new Member("low", "unsigned long long", Scalar.U64, 0, false),
              new Member("high", "long long", Scalar.I64, 8, false)),
          true);

  /** A value is put together in one Java array. */
  private static final long MAX_TARGET_BYTES = 1 << 30;

  private static final Pattern ESCAPED_LETTER =
      Pattern.compile("_u((?!00[0-9])[0-9a-f]{4})|_U(000[0-9a-f]{5})");

  private final Function<DebugEntry, DocComment> docs;
  private final Pointees pointees = new Pointees();
  private final Map<DebugEntry, CType> converted = new HashMap<>();
  private final Predicate<DebugEntry> inHeader;
  private final Directives directives;
  private final Map<String, DebugEntry> targets = new HashMap<>();
  private final Deque<String> unconverted = new ArrayDeque<>();
  private int nesting;

  DebugTypes(
      Function<DebugEntry, DocComment> docs,
      Predicate<DebugEntry> inHeader,
      Directives directives) {
    this.inHeader = inHeader;
    this.directives = directives;
    this.docs = docs;
  }

  /** Converts a parameter, a field or a variable. */
  Member member(DebugEntry declaration, String name) {
    DebugEntry type = declaration.type();
    long offset = declaration.number(DebugEntry.AT_OFFSET);
    return new Member(
        unescaped(name), Spelling.asWritten(type), convert(type, name), offset, false);
  }

  /** nvcc writes a letter beyond ASCII as its code. */
  private static String unescaped(String name) {
    return ESCAPED_LETTER
        .matcher(name)
        .replaceAll(code -> Character.toString(Integer.parseInt(code.group().substring(2), 16)));
  }

  /** Converts what the pointers so far point to, and what that points to in turn. */
  Map<String, CType> targets(Consumer<String> warnings) {
    Map<String, CType> found = new LinkedHashMap<>();
    while (!unconverted.isEmpty()) {
      String key = unconverted.remove();
      DebugEntry entry = Objects.requireNonNull(targets.get(key));
      try {
        CType type = convert(entry, key.replaceFirst("#.*", ""));
        found.put(key, type instanceof CType.Array bytes ? holding(bytes, entry, key) : type);
      } catch (BuildException e) {
        // It is no error, since the kernels can be called without it.
        warnings.accept("struct " + key + " gets no record, since " + e.getMessage());
        nesting = 0;
      }
    }
    return found;
  }

  /** An array's element needs a record, even if Java can only show its bytes. */
  private CType holding(CType.Array bytes, DebugEntry entry, String key) {
    Member content = new Member("bytes", key, bytes, 0, false);
    return new CType.Struct(
        key, bytes.sizeBytes(), docs.apply(entry).text(), List.of(content), inHeader.test(entry));
  }

  private CType pointer(DebugEntry pointee) {
    CType.Pointer plain = pointees.pointerTo(pointee);
    DebugEntry target = pointee.plain();
    while (target.tag() == DebugEntry.ARRAY) {
      target = target.type().plain();
    }
    boolean isStruct =
        plain.element().isEmpty()
            && target.sizeBytes() > 0
            && target.sizeBytes() <= MAX_TARGET_BYTES;
    boolean isPointer =
        target.tag() == DebugEntry.POINTER
            && target.type().plain().tag() != DebugEntry.FUNCTION_TYPE;
    String name =
        Spelling.isUnnamed(target) && !isPointer
            ? Spelling.asWritten(pointee).replace("const ", "")
            : Spelling.canonical(target);
    return new CType.Pointer(
        plain.pointee(),
        plain.element(),
        plain.alignment(),
        isStruct || isPointer ? keyOf(target, name) : "");
  }

  /** nvcc gives no struct's namespace, so those of one name are numbered. */
  private String keyOf(DebugEntry target, String name) {
    for (int number = 1; ; number++) {
      String key = number == 1 ? name : name + "#" + number;
      DebugEntry known = targets.putIfAbsent(key, target);
      if (known == null) {
        unconverted.add(key);
      }
      if (known == null || isSame(known, target)) {
        return key;
      }
    }
  }

  private static boolean isSame(DebugEntry a, DebugEntry b) {
    return a.equals(b)
        || (a.tag() == DebugEntry.POINTER
            && b.tag() == DebugEntry.POINTER
            && isSame(a.type().plain(), b.type().plain()));
  }

  private CType convert(DebugEntry entry, String usedAs) {
    DebugEntry type = entry.plain();
    CType result = converted.get(type);
    if (result == null) {
      if (++nesting > MAX_NESTING) {
        throw new BuildException(
            "the type of %s lies more than %s structs deep: flatten it, or pass a pointer"
                .formatted(usedAs, MAX_NESTING));
      }
      String name = Spelling.isUnnamed(type) ? usedAs : MangledName.lastPart(type.name());
      result = convertPlain(type, name);
      nesting--;
      converted.put(type, result);
    }
    return result;
  }

  private CType convertPlain(DebugEntry type, String name) {
    return switch (type.tag()) {
      case DebugEntry.POINTER, DebugEntry.REFERENCE, DebugEntry.RVALUE_REFERENCE ->
          type.type().plain().tag() == DebugEntry.FUNCTION_TYPE ? Scalar.U64 : pointer(type.type());
      case DebugEntry.ARRAY -> array(type, name);
      case DebugEntry.ENUMERATION -> enumeration(type, name);
      default ->
          Pointees.scalar(type).map(CType.class::cast).orElseGet(() -> aggregate(type, name));
    };
  }

  private CType array(DebugEntry type, String name) {
    CType array = convert(type.type(), name);
    for (DebugEntry range : type.children(DebugEntry.SUBRANGE).reversed()) {
      array = new CType.Array(array, Math.max(0, range.number(DebugEntry.AT_COUNT)));
    }
    return array;
  }

  private CType enumeration(DebugEntry type, String name) {
    Scalar base = Pointees.scalar(type).orElse(null);
    if (base == null) {
      return CType.Array.ofBytes(type.sizeBytes());
    }
    List<Enumeration.Constant> constants = new ArrayList<>();
    for (DebugEntry constant : type.children(DebugEntry.ENUMERATOR)) {
      constants.add(
          new Enumeration.Constant(
              MangledName.lastPart(constant.name()), constant.number(DebugEntry.AT_VALUE)));
    }
    return constants.isEmpty() || constants.size() > MAX_CONSTANTS
        ? base
        : new Enumeration(name, base, docs.apply(type).text(), constants, inHeader.test(type));
  }

  private CType aggregate(DebugEntry type, String name) {
    if (type.name().endsWith("__int128")) {
      return INT128;
    }
    List<DebugEntry> members = type.children(DebugEntry.MEMBER);
    if ((type.tag() != DebugEntry.STRUCT && type.tag() != DebugEntry.CLASS)
        || members.stream().anyMatch(member -> member.number(DebugEntry.AT_BIT_SIZE) != 0)) {
      return CType.Array.ofBytes(type.sizeBytes());
    }
    List<Member> fields = new ArrayList<>();
    for (DebugEntry member : members) {
      // A base class and an anonymous struct lend their fields to the struct that holds them.
      boolean merges = member.name().isEmpty() || member.name().startsWith("__b_");
      String fieldName = merges ? "at" + member.number(DebugEntry.AT_OFFSET) : member.name();
      Member field = member(member, fieldName);
      if (merges && field.type() instanceof CType.Struct inner) {
        inner.fields().forEach(f -> fields.add(f.withOffset(field.offset() + f.offset())));
      } else if (field.type().sizeBytes() > 0 && !isPadding(member)) {
        fields.add(field);
      }
    }
    DocComment doc = docs.apply(type).withNullable(directives.nullableIn(name));
    return new CType.Struct(
        name, type.sizeBytes(), doc.text(), doc.markNullable(name, fields), inHeader.test(type));
  }

  private static boolean isPadding(DebugEntry member) {
    return member.name().startsWith("__nv_no_debug_dummy");
  }
}
