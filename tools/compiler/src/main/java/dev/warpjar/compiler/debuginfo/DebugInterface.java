package dev.warpjar.compiler.debuginfo;

import dev.warpjar.compiler.model.BuildException;
import dev.warpjar.compiler.signature.AreaInterface;
import dev.warpjar.compiler.signature.AreaInterface.Kernel;
import dev.warpjar.compiler.signature.AreaInterface.Variable;
import dev.warpjar.compiler.signature.CType;
import dev.warpjar.compiler.signature.Member;
import dev.warpjar.compiler.toolkit.SourceRoots;
import dev.warpjar.compiler.toolkit.StablePtx;
import dev.warpjar.ptx.KernelSignature;
import dev.warpjar.ptx.syntax.MangledName;
import dev.warpjar.ptx.syntax.PtxFunction;
import dev.warpjar.ptx.syntax.PtxModule;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import javax.lang.model.SourceVersion;

/**
 * Reads an area's C++ interface from a debug compilation of its source. Optimised PTX has lost
 * names and types, whereas the debug sections have them for every kernel, however it was made, with
 * structs laid out by the compiler that will run them.
 */
public final class DebugInterface {
  private static final Comparator<DebugEntry> SOURCE_ORDER =
      Comparator.<DebugEntry>comparingLong(entry -> entry.number(DebugEntry.AT_LINE))
          .thenComparing(DebugInterface::symbol);

  private final Map<Integer, Path> projectFiles = new HashMap<>();
  private final Map<Path, SourceComments> comments = new HashMap<>();
  private final Map<String, DocComment> onInstantiations = new HashMap<>();
  private final SourceRoots roots;
  private final DebugTypes types;

  private DebugInterface(String debugPtx, Path source, SourceRoots roots, Directives directives) {
    this.roots = roots;
    this.types =
        new DebugTypes(this::doc, entry -> !file(entry).equals(Optional.of(source)), directives);
    StablePtx.files(debugPtx)
        .forEach(
            (number, name) -> roots.projectFile(name).ifPresent(f -> projectFiles.put(number, f)));
  }

  /**
   * Describes the kernels and variables of {@code shipped}, which is the code that will run.
   *
   * @param warnings is told of each struct behind a pointer that has to stay opaque
   */
  public static AreaInterface read(
      String debugPtx,
      PtxModule shipped,
      Path source,
      SourceRoots roots,
      Directives directives,
      Consumer<String> warnings) {
    DebugInterface reader = new DebugInterface(debugPtx, source, roots, directives);
    List<DebugEntry> declarations = DebugSections.declarations(debugPtx);
    ProbeAnswers answers =
        new ProbeAnswers(directives.probes().isEmpty() ? "" : debugPtx, declarations);
    directives
        .instantiations()
        .forEach(each -> reader.onInstantiations.put(answers.entryOf(each), each.comment()));
    Map<String, KernelSignature> entries = new HashMap<>();
    shipped.kernels().stream().map(PtxFunction::signature).forEach(k -> entries.put(k.name(), k));
    entries.keySet().removeIf(entry -> MangledName.parse(entry).isToolkits());
    Map<String, Long> sizes = new HashMap<>();
    shipped.variables().stream()
        .filter(v -> !v.isExtern() && (v.space().equals("global") || v.space().equals("const")))
        .forEach(v -> sizes.put(v.name(), v.sizeBytes()));

    List<Kernel> kernels = new ArrayList<>();
    List<Variable> variables = new ArrayList<>();
    for (DebugEntry entry : declarations.stream().sorted(SOURCE_ORDER).toList()) {
      String symbol = symbol(entry);
      if (entry.tag() == DebugEntry.FUNCTION && entries.containsKey(symbol)) {
        kernels.add(reader.kernel(entry, entries.remove(symbol)));
      } else if (entry.tag() == DebugEntry.VARIABLE && sizes.containsKey(symbol)) {
        long bytes = sizes.remove(symbol);
        reader
            .variable(entry)
            .filter(v -> v.declaration().type().sizeBytes() == bytes)
            .ifPresent(variables::add);
      }
    }
    // nvcc describes no function that is marked as having no debug information.
    entries.values().stream()
        .sorted(Comparator.comparing(KernelSignature::name))
        .forEach(undescribed -> kernels.add(Kernel.of(undescribed)));
    List<AreaInterface.Constant> constants =
        directives.constants().stream()
            .map(probe -> answers.constantOf(probe, reader.types))
            .toList();
    Map<String, CType> targets = reader.types.targets(warnings);
    directives.checkAllUsed();
    return new AreaInterface(kernels, variables, constants, targets, false);
  }

  private static String symbol(DebugEntry entry) {
    return StablePtx.withStableNames(entry.text(DebugEntry.AT_LINKAGE_NAME));
  }

  private Kernel kernel(DebugEntry function, KernelSignature ptx) {
    List<Member> parameters = new ArrayList<>();
    for (DebugEntry parameter : function.children(DebugEntry.PARAMETER)) {
      String name = parameter.name().isEmpty() ? "arg" + parameters.size() : parameter.name();
      parameters.add(types.member(parameter, name));
    }
    List<Long> described = parameters.stream().map(p -> p.type().sizeBytes()).toList();
    List<Long> actual = ptx.parameters().stream().map(p -> (long) p.sizeBytes()).toList();
    if (!described.equals(actual)) {
      throw new BuildException(
          ("kernel %s takes parameters of %s bytes, but nvcc -G describes %s:"
                  + " give it types that do not depend on debug or optimisation flags")
              .formatted(function.name(), actual, described));
    }
    DocComment doc = doc(function);
    DocComment own = onInstantiations.getOrDefault(ptx.name(), DocComment.NONE);
    String name = StablePtx.withStableNames(function.name());
    return new Kernel(
        ptx.name(),
        MangledName.parse(ptx.name()).namespace(),
        name,
        own.text().isEmpty() ? doc.text() : own.text(),
        own.markNullable(name.replaceFirst("<.*", ""), doc.markNullable(name, parameters)),
        javaName(name, doc.javaName(), own.javaName()));
  }

  /** A template's name is followed by each instance's arguments, and an instantiation's is not. */
  private static String javaName(String kernel, String ofDefinition, String ofInstantiation) {
    String name = ofInstantiation.isEmpty() ? ofDefinition : ofInstantiation;
    if (!name.isEmpty()
        && (!SourceVersion.isIdentifier(name)
            || SourceVersion.isKeyword(name)
            || name.contains("$"))) {
      throw new BuildException(
          "the comment on %s says @javaName '%s': give one name that Java allows for a method"
              .formatted(kernel, name));
    }
    return !name.isEmpty() && ofInstantiation.isEmpty() && kernel.contains("<")
        ? name + "<>"
        : name;
  }

  /** A library's variables and a function's statics are not the area's interface. */
  private Optional<Variable> variable(DebugEntry entry) {
    String symbol = symbol(entry);
    if (file(entry).isEmpty() || symbol.startsWith("_ZZ")) {
      return Optional.empty();
    }
    MangledName name = MangledName.parse(symbol);
    DocComment doc = doc(entry);
    List<Member> declaration = List.of(types.member(entry, name.simpleName()));
    return Optional.of(
        new Variable(
            symbol,
            name.namespace(),
            doc.markNullable(name.simpleName(), declaration).getFirst(),
            isConst(entry.type()),
            doc.text(),
            !roots.isAuthors(file(entry).orElseThrow())));
  }

  private static boolean isConst(DebugEntry type) {
    return type.tag() == DebugEntry.CONST
        || ((type.isAlias() || type.tag() == DebugEntry.ARRAY) && isConst(type.type()));
  }

  private Optional<Path> file(DebugEntry entry) {
    return Optional.ofNullable(projectFiles.get((int) entry.number(DebugEntry.AT_FILE)));
  }

  private DocComment doc(DebugEntry entry) {
    return file(entry)
        .map(file -> comments.computeIfAbsent(file, SourceComments::of))
        .map(source -> source.above((int) entry.number(DebugEntry.AT_LINE)))
        .orElse(DocComment.NONE);
  }
}
