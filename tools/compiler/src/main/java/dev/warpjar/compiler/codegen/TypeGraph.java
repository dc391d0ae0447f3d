package dev.warpjar.compiler.codegen;

import dev.warpjar.compiler.signature.AreaInterface;
import dev.warpjar.compiler.signature.AreaInterface.Variable;
import dev.warpjar.compiler.signature.CType;
import dev.warpjar.compiler.signature.MegakernelInterface;
import dev.warpjar.compiler.signature.Member;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The records and enums that one area needs, and which of them needs which. */
record TypeGraph(AreaInterface area, Bindings bindings) {
  /** A struct with more fields than a record may have is passed as its bytes. */
  static CType mirrored(CType type) {
    return type instanceof CType.Struct struct && !JavaTypes.fitOneMethod(struct.fields())
        ? CType.Array.ofBytes(struct.sizeBytes())
        : type;
  }

  static boolean isTensorMap(CType type) {
    return type instanceof CType.Struct struct
        && struct.name().equals("CUtensorMap_st")
        && struct.sizeBytes() == 128;
  }

  /**
   * Tells whether a type is the api's {@code TensorMap}. Release 0.1.0 generated a record for it.
   */
  boolean isFromApi(CType type) {
    return isTensorMap(type) && !bindings.keepsFirstRelease();
  }

  /** Returns the struct or the pointer that a pointer's array holds, if that is known. */
  Optional<CType> targetOf(CType.Pointer pointer) {
    return area.targetOf(pointer)
        .map(
            target ->
                target instanceof CType.Struct struct
                        && mirrored(struct) instanceof CType.Array bytes
                    ? new CType.Struct(
                        struct.name(),
                        struct.sizeBytes(),
                        struct.doc(),
                        List.of(new Member("bytes", struct.name(), bytes, 0, false)),
                        struct.inHeader())
                    : target);
  }

  List<Variable> variables() {
    return area.variables().stream()
        .filter(v -> bindings.keepsFirstRelease() || !v.foreign())
        .toList();
  }

  /** Lists what the methods of the area's class take and give. */
  List<Member> members() {
    List<Member> members = new ArrayList<>();
    MegakernelInterface.ordinary(area.kernels())
        .forEach(kernel -> members.addAll(kernel.parameters()));
    MegakernelInterface.among(area.kernels())
        .forEach(megakernel -> members.add(megakernel.state()));
    variables().stream()
        .filter(VariableMethods::isValue)
        .forEach(variable -> members.add(variable.declaration()));
    return members;
  }

  /** Lists the types of the members' values, in the order in which release 0.1.0 named them. */
  Set<CType.Declared> byValue() {
    Set<CType.Declared> found = new LinkedHashSet<>();
    members().forEach(member -> addByValue(member.type(), found));
    return found;
  }

  private void addByValue(CType type, Set<CType.Declared> found) {
    if (mirrored(type.innermost()) instanceof CType.Declared declared
        && !isFromApi(declared)
        && found.add(declared)
        && declared instanceof CType.Struct struct) {
      struct.fields().forEach(field -> addByValue(field.type(), found));
    }
  }

  /** Lists {@link #byValue}, then those behind pointers and those of constants. */
  Set<CType.Declared> all() {
    Set<CType.Declared> found = byValue();
    Deque<CType> due = new ArrayDeque<>(members().stream().map(Member::type).toList());
    area.constants().forEach(constant -> due.add(constant.type()));
    Set<CType.Declared> visited = new HashSet<>();
    while (!due.isEmpty()) {
      declaredIn(due.remove())
          .filter(visited::add)
          .ifPresent(
              type -> {
                found.add(type);
                due.addAll(neededBy(type));
              });
    }
    return found;
  }

  List<CType.Declared> neededBy(CType.Declared type) {
    return type instanceof CType.Struct struct
        ? struct.fields().stream().flatMap(field -> declaredIn(field.type()).stream()).toList()
        : List.of();
  }

  /** Looks through arrays and pointers. */
  private Optional<CType.Declared> declaredIn(CType type) {
    return switch (mirrored(type.innermost())) {
      case CType.Declared declared when !isFromApi(declared) -> Optional.of(declared);
      case CType.Pointer pointer -> targetOf(pointer).flatMap(this::declaredIn);
      default -> Optional.empty();
    };
  }
}
