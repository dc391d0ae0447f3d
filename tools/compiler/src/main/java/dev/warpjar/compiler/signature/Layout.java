package dev.warpjar.compiler.signature;

import dev.warpjar.ptx.manifest.Fingerprints;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;

/** Spells out all that Java code assumes of a type, so that two can be compared by a hash. */
public final class Layout {
  private final IdentityHashMap<CType, String> hashes = new IdentityHashMap<>();

  /** Comments and the names of typedefs do not count. A pointer counts by its pointee's name. */
  public String of(CType type) {
    return switch (type) {
      case CType.Scalar scalar -> scalar.toString();
      case CType.Pointer pointer -> pointer.pointee() + "*";
      case CType.Array array -> of(array.element()) + "[" + array.length() + "]";
      case CType.Declared declared -> hashOf(declared);
    };
  }

  public String of(List<Member> members) {
    return members.stream()
        .map(m -> m.name() + "@" + m.offset() + ":" + of(m.type()))
        .collect(Collectors.joining(",", "{", "}"));
  }

  private String hashOf(CType.Declared type) {
    String hash = hashes.get(type);
    if (hash == null) {
      String content =
          switch (type) {
            case CType.Struct struct -> of(struct.fields());
            case CType.Enumeration enumeration ->
                enumeration.constants().stream()
                    .map(c -> c.name() + "=" + c.value())
                    .toList()
                    .toString();
          };
      hash = Fingerprints.of(type.name() + " " + type.sizeBytes() + content);
      hashes.put(type, hash);
    }
    return hash;
  }

  /** Returns the name of each thing that a class and its kernels must agree on, by its hash. */
  public static SortedMap<String, String> fingerprintsOf(AreaInterface area) {
    Layout layout = new Layout();
    SortedMap<String, String> names = new TreeMap<>();
    BiConsumer<String, String> add =
        (name, content) -> names.put(Fingerprints.of(name + " " + content), name);
    area.kernels()
        .forEach(k -> add.accept(k.qualifiedName(), k.entry() + layout.of(k.parameters())));
    area.variables()
        .forEach(
            v ->
                add.accept(v.declaration().name(), v.symbol() + layout.of(v.declaration().type())));
    area.constants().forEach(c -> add.accept(c.name(), layout.of(c.type()) + c.bits()));
    area.targets().forEach((name, type) -> add.accept(name, layout.of(type)));
    return names;
  }
}
