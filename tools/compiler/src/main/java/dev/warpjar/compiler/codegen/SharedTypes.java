package dev.warpjar.compiler.codegen;

import dev.warpjar.compiler.signature.AreaInterface;
import dev.warpjar.compiler.signature.CType;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * The records and enums of headers, which bindings 2 declare once for all areas, as classes of the
 * build's package. One stays within each area if the areas disagree on it, if its name is taken, or
 * if it needs one that stays.
 */
public final class SharedTypes {

  final String packageName;

  private final Set<String> classNames;
  private final Map<String, Declaration> byName = new TreeMap<>();
  private final Set<String> disputed = new TreeSet<>();

  private record Declaration(CType.Declared type, List<CType.Declared> needed, TypeGraph graph) {}

  /** Finds them among a build's areas, whose classes have these simple names. */
  public SharedTypes(
      String packageName, Bindings bindings, List<AreaInterface> areas, Set<String> classNames) {
    this.packageName = packageName;
    this.classNames = classNames;
    if (!bindings.keepsFirstRelease()) {
      areas.forEach(area -> collect(new TypeGraph(area, bindings)));
      disputed.forEach(name -> byName.remove(key(name)));
      Stream.concat(classNames.stream(), Stream.of("BindingV1", "Area", "BYTES", "TYPE"))
          .forEach(name -> byName.remove(key(name)));
      while (byName.values().removeIf(each -> !each.needed.stream().allMatch(this::contains))) {
        // Each that goes may take others with it.
      }
    }
  }

  private void collect(TypeGraph graph) {
    for (CType.Declared type : graph.all()) {
      if (type.inHeader()) {
        Declaration own = new Declaration(type, graph.neededBy(type), graph);
        Declaration first = byName.computeIfAbsent(key(nameOf(type)), _ -> own);
        if (!first.type.equals(type) || !first.needed.equals(own.needed)) {
          disputed.add(nameOf(type));
        }
      }
    }
  }

  /** Types become files, and some file systems ignore case. */
  private static String key(String name) {
    return name.toLowerCase(Locale.ROOT);
  }

  static String nameOf(CType.Declared type) {
    return TypeNames.of(type, "", false);
  }

  boolean contains(CType.Declared type) {
    Declaration declaration = byName.get(key(nameOf(type)));
    return declaration != null && declaration.type.equals(type);
  }

  /** Lists the names that stand for different types of headers. */
  public Set<String> disputed() {
    return disputed;
  }

  /** Returns the simple names of all classes of the build. */
  public Set<String> siblings() {
    Set<String> names = new HashSet<>(classNames);
    byName.values().forEach(each -> names.add(nameOf(each.type)));
    return names;
  }

  /** Returns the source of each. */
  public Map<ClassName, String> sources() {
    Map<ClassName, String> sources = new LinkedHashMap<>();
    for (Declaration each : byName.values()) {
      ClassName name = new ClassName(packageName, nameOf(each.type));
      JavaTypes types = JavaTypes.ofShared(name, each.type, each.graph, this);
      JavaText body = new JavaText(0);
      new TypeDeclarations(types, body).write(each.type);
      sources.put(name, types.fileOf(body));
    }
    return sources;
  }
}
