package dev.warpjar.compiler.codegen;

import dev.warpjar.compiler.signature.CType;
import dev.warpjar.compiler.signature.CType.Scalar;
import dev.warpjar.compiler.signature.Member;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;

/** The types of one generated class: those that it declares, and those that it refers to. */
final class JavaTypes {
  /** The JVM gives a method 255 slots, of which {@code this} and the launch take two. */
  private static final int MAX_SLOTS = 253;

  private final String className;
  private final Set<String> siblings;
  private final Names typeNames;
  private final Map<CType, String> declared = new LinkedHashMap<>();
  private final SortedSet<String> imports = new TreeSet<>();

  /** Names the records and enums that the members need, before any name is referred to. */
  JavaTypes(String className, Set<String> siblings, String areaName, List<Member> members) {
    this.className = className;
    this.siblings = siblings;
    this.typeNames = Names.ofTypes(List.of(className, areaName, "BindingV1"));
    members.forEach(member -> declare(member.type()));
  }

  private void declare(CType type) {
    if (declared.containsKey(type)) {
      return;
    }
    switch (mirrored(type)) {
      case CType.Array array -> declare(array.element());
      case CType.Enumeration e -> declared.put(e, typeNames.claim(Names.typeName(e.name())));
      case CType.Struct struct -> {
        declared.put(struct, typeNames.claim(Names.typeName(struct.name())));
        struct.fields().forEach(field -> declare(field.type()));
      }
      default -> {}
    }
  }

  /** A struct with more fields than a record may have is passed as its bytes. */
  static CType mirrored(CType type) {
    return type instanceof CType.Struct struct && !fitOneMethod(struct.fields())
        ? CType.Array.ofBytes(struct.sizeBytes())
        : type;
  }

  static boolean fitOneMethod(List<Member> members) {
    Set<CType> wide = Set.of(Scalar.I64, Scalar.U64, Scalar.F64);
    return members.stream()
            .mapToInt(m -> m.type() instanceof Scalar && wide.contains(m.type()) ? 2 : 1)
            .sum()
        <= MAX_SLOTS;
  }

  Map<CType, String> declared() {
    return declared;
  }

  /** Starts a scope of variables, none of which may obscure a name that expressions use. */
  Names variables(List<String> reserved) {
    List<String> all = new ArrayList<>(reserved);
    all.addAll(declared.values());
    all.addAll(List.of("BindingV1", "java"));
    return Names.ofMembers(all);
  }

  /** Refers to a library's type, by its simple name unless a generated type has that. */
  String library(String qualified) {
    String simple = qualified.substring(qualified.lastIndexOf('.') + 1);
    if (simple.equals(className) || declared.containsValue(simple)) {
      return qualified;
    }
    if (!qualified.startsWith("java.lang.") || siblings.contains(simple)) {
      imports.add(qualified);
    }
    return simple;
  }

  String api(String simple) {
    return library("dev.warpjar." + simple);
  }

  String lang(String simple) {
    return library("java.lang." + simple);
  }

  SortedSet<String> imports() {
    return imports;
  }

  String of(CType type) {
    return switch (mirrored(type)) {
      case Scalar.WORD -> lang("Object");
      case Scalar scalar -> ScalarForm.of(scalar).type();
      case CType.Pointer pointer ->
          pointer.element().map(this::arrayOf).orElseGet(() -> api("DeviceArray"));
      case CType.Array array -> of(array.element()) + "[]";
      case CType.Struct _, CType.Enumeration _ -> Objects.requireNonNull(declared.get(type));
    };
  }

  String arrayOf(Scalar element) {
    return api("DeviceArray") + ".Of" + ScalarForm.of(element).array();
  }

  String boxed(CType type) {
    return type instanceof Scalar scalar ? lang(ScalarForm.of(scalar).boxed()) : of(type);
  }
}
