package dev.warpjar.compiler.codegen;

import dev.warpjar.compiler.signature.CType;
import dev.warpjar.compiler.signature.CType.Scalar;
import dev.warpjar.compiler.signature.Layout;
import dev.warpjar.compiler.signature.Member;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Stream;

/** The types of one generated file: those that it declares, and those that it refers to. */
final class JavaTypes {
  /** The JVM gives a method 255 slots, of which {@code this} and the launch take two. */
  private static final int MAX_SLOTS = 253;

  /** The generated fields, which would hide a type of their name. */
  private static final Set<String> CONSTANTS = Set.of("AREA", "BYTES");

  final TypeGraph graph;
  final Layout layout = new Layout();

  private final ClassName file;
  private final SharedTypes shared;
  private final Set<String> siblings;
  private final Names typeNames;
  private final Map<CType.Declared, String> names = new LinkedHashMap<>();
  private final Set<String> typesInScope = new HashSet<>();
  private final Set<String> memberNames = new HashSet<>();
  private final SortedSet<String> imports = new TreeSet<>();

  private JavaTypes(
      ClassName file,
      TypeGraph graph,
      SharedTypes shared,
      Set<String> siblings,
      List<String> reserved) {
    this.file = file;
    this.graph = graph;
    this.shared = shared;
    this.siblings = siblings;
    this.typeNames = Names.ofTypes(reserved);
  }

  /** Names every type, before any name is referred to. */
  static JavaTypes ofArea(
      ClassName name, String areaType, Set<String> siblings, TypeGraph graph, SharedTypes shared) {
    JavaTypes types =
        new JavaTypes(name, graph, shared, siblings, List.of(name.simple(), areaType, "BindingV1"));
    Set<CType.Declared> all = graph.all();
    all.stream().filter(shared::contains).forEach(types::refer);
    if (graph.bindings().keepsFirstRelease()) {
      graph
          .byValue()
          .forEach(
              type ->
                  types.name(type, types.typeNames.claim(TypeNames.of(type, name.simple(), true))));
    }
    all.forEach(types::noteMembersOf);
    graph.members().forEach(member -> types.memberNames.add(member.name()));
    all.stream()
        .filter(type -> !types.names.containsKey(type))
        .forEach(type -> types.name(type, types.claim(TypeNames.of(type, name.simple(), false))));
    return types;
  }

  static JavaTypes ofShared(
      ClassName name, CType.Declared type, TypeGraph graph, SharedTypes shared) {
    JavaTypes types = new JavaTypes(name, graph, shared, shared.siblings(), List.of());
    types.refer(type);
    graph.neededBy(type).forEach(types::refer);
    types.noteMembersOf(type);
    return types;
  }

  private void refer(CType.Declared type) {
    if (!names.containsKey(type)) {
      name(type, typeNames.claim(SharedTypes.nameOf(type)));
    }
  }

  private void name(CType.Declared type, String name) {
    names.put(type, name);
    typesInScope.add(name);
  }

  private void noteMembersOf(CType.Declared type) {
    switch (type) {
      case CType.Struct struct -> struct.fields().forEach(field -> memberNames.add(field.name()));
      case CType.Enumeration e ->
          e.constants().forEach(constant -> memberNames.add(constant.name()));
    }
  }

  /**
   * Names a further nested type. It gives way to fields, which would else have to give way to it.
   */
  String claim(String wanted) {
    String name;
    do {
      name = typeNames.claim(wanted);
    } while (memberNames.contains(name) || CONSTANTS.contains(name));
    typesInScope.add(name);
    return name;
  }

  static boolean fitOneMethod(List<Member> members) {
    Set<CType> wide = Set.of(Scalar.I64, Scalar.U64, Scalar.F64);
    return members.stream()
            .mapToInt(m -> m.type() instanceof Scalar && wide.contains(m.type()) ? 2 : 1)
            .sum()
        <= MAX_SLOTS;
  }

  boolean keepsFirstRelease() {
    return graph.bindings().keepsFirstRelease();
  }

  String className() {
    return file.simple();
  }

  List<CType.Declared> nested() {
    return names.keySet().stream().filter(type -> !shared.contains(type)).toList();
  }

  boolean isShared(CType.Declared type) {
    return shared.contains(type);
  }

  /** Returns a name for a class within a record, which hides no other type. */
  String unusedName(String wanted) {
    List<String> taken = new ArrayList<>(typesInScope);
    taken.add(file.simple());
    return Names.ofTypes(taken).claim(wanted);
  }

  /** Starts a scope of variables, none of which may obscure a name that expressions use. */
  Names variables(List<String> reserved) {
    List<String> all = new ArrayList<>(reserved);
    all.addAll(typesInScope);
    all.addAll(List.of("BindingV1", "java"));
    return Names.ofMembers(all);
  }

  /** Returns the names of a record's components, and last that of its {@code TYPE}. */
  List<String> componentsOf(CType.Struct struct) {
    List<String> reserved = new ArrayList<>(Names.OF_OBJECT);
    reserved.add("BYTES");
    Names components = variables(reserved);
    return Stream.concat(
            struct.fields().stream()
                .map(field -> TypeNames.ofField(field.name(), keepsFirstRelease())),
            Stream.of("TYPE"))
        .map(components::claim)
        .toList();
  }

  /** Refers to a library's type, by its simple name unless something generated has that. */
  String library(String qualified) {
    String simple = qualified.substring(qualified.lastIndexOf('.') + 1);
    if (simple.equals(file.simple()) || typesInScope.contains(simple)) {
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

  /**
   * Writes the annotations of a top-level type. Users' checkers should leave alone what they cannot
   * edit.
   */
  void annotate(JavaText out) {
    api("BindingV1");
    if (graph.bindings().marksNullness()) {
      out.line("@%s", library("org.jspecify.annotations.NullMarked"));
    }
    out.line("@%s({\"all\", \"exports\", \"unchecked\"})", lang("SuppressWarnings"));
  }

  String fileOf(JavaText body) {
    JavaText text = file.startFile();
    imports.forEach(type -> text.line("import %s;", type));
    return text.blank().append(body).toString();
  }

  String of(CType type) {
    return switch (TypeGraph.mirrored(type)) {
      case Scalar.WORD -> lang("Object");
      case Scalar scalar -> ScalarForm.of(scalar).type();
      case CType.Pointer pointer -> keepsFirstRelease() ? untyped(pointer) : arrayBehind(pointer);
      case CType.Array array -> of(array.element()) + "[]";
      case CType.Declared declared when graph.isFromApi(declared) -> api("TensorMap");
      case CType.Declared declared -> {
        String name = Objects.requireNonNull(names.get(declared));
        if (shared.contains(declared) && !shared.packageName.equals(file.packageName())) {
          imports.add(shared.packageName + "." + name);
        }
        yield name;
      }
    };
  }

  /** As {@link #of(CType)}, with a mark where null is allowed. */
  String of(Member member) {
    return marked(of(member.type()), member.nullable() || member.type() == Scalar.WORD);
  }

  /** The mark belongs before the last name of the outermost type. */
  String marked(String type, boolean nullable) {
    if (!nullable || !graph.bindings().marksNullness()) {
      return type;
    }
    int name = type.replaceFirst("<.*", "").lastIndexOf('.') + 1;
    return type.substring(0, name)
        + "@"
        + library("org.jspecify.annotations.Nullable")
        + " "
        + type.substring(name);
  }

  private String untyped(CType.Pointer pointer) {
    return pointer.element().map(this::arrayOf).orElseGet(() -> api("DeviceArray"));
  }

  /** Returns the elements of the {@code DeviceArray.Of} that a pointer is read as, if it is one. */
  Optional<CType> elementsOf(CType.Pointer pointer) {
    return graph
        .targetOf(pointer)
        .filter(target -> target instanceof CType.Struct || !keepsFirstRelease());
  }

  private String arrayBehind(CType.Pointer pointer) {
    return elementsOf(pointer).map(this::arrayOfElements).orElseGet(() -> untyped(pointer));
  }

  /** Returns the array of a struct or a pointer. */
  String arrayOfElements(CType element) {
    return api("DeviceArray")
        + ".Of<"
        + (element instanceof CType.Pointer pointer ? arrayBehind(pointer) : of(element))
        + ">";
  }

  /** Returns the expression for the {@code ElementType} of a struct or a pointer. */
  String elementType(CType element) {
    if (element instanceof CType.Pointer pointer) {
      return "BindingV1.pointerTo("
          + elementsOf(pointer).map(this::elementType).orElseGet(() -> untyped(pointer) + ".class")
          + ")";
    }
    if (graph.isFromApi(element)) {
      return tensorMapType();
    }
    return qualifier((CType.Struct) element) + "." + componentsOf((CType.Struct) element).getLast();
  }

  String tensorMapType() {
    return "BindingV1.tensorMap()";
  }

  /** Names a type in an expression, where a record's field of its name would come first. */
  String qualifier(CType.Declared type) {
    return (of(type).equals("BYTES") ? className() + "." : "") + of(type);
  }

  String arrayOf(Scalar element) {
    return api("DeviceArray") + ".Of" + formInArrays(element).array();
  }

  /** Returns the method of {@code DeviceArray} that views bytes as scalars. */
  String viewOf(Scalar element) {
    return formInArrays(element).view();
  }

  /** Release 0.1.0 had no arrays of fp8. */
  private ScalarForm formInArrays(Scalar element) {
    return ScalarForm.of(keepsFirstRelease() && element.sizeBytes() == 1 ? Scalar.U8 : element);
  }

  String boxed(CType type) {
    return type instanceof Scalar scalar ? lang(ScalarForm.of(scalar).boxed()) : of(type);
  }
}
