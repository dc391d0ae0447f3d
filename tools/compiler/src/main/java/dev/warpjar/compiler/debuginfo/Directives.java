package dev.warpjar.compiler.debuginfo;

import dev.warpjar.compiler.model.BuildException;
import dev.warpjar.compiler.toolkit.SourceRoots;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The tags in an area's comments that debug information cannot lead to: those that name something
 * elsewhere, and those on a template's instantiation. The compiler itself is asked what they mean,
 * through a variable for each that follows the source in the debug compilation.
 */
public final class Directives {
  private static final String PROBE = "warpjar_probe_";
  private static final Pattern INSTANTIATION =
      Pattern.compile(
          "template\\s+(?!<).*?\\bvoid\\s+(?:__\\w+__\\s*\\([^()]*\\)\\s*)*([\\w:]+(?:\\s*<.*>)?)\\s*\\((.*)\\)");
  private static final Pattern CONSTANT = Pattern.compile("[\\p{L}_:][\\p{L}\\p{N}_:<>, -]*");

  private final StringBuilder probes = new StringBuilder();
  private final Map<String, Probe> constants = new LinkedHashMap<>();
  private final List<Probe> instantiations = new ArrayList<>();
  private final Map<String, Set<String>> nullableByStruct = new HashMap<>();
  private final Set<String> structsThatMustExist = new LinkedHashSet<>();
  private int probeCount;

  /** What one added variable stands for. */
  record Probe(String variable, String subject, DocComment comment) {}

  /** Reads the project's files among those that nvcc has reported. */
  public Directives(List<String> inputs, Path source, SourceRoots roots) {
    for (Path file :
        inputs.stream().flatMap(name -> roots.projectFile(name).stream()).distinct().toList()) {
      String text = SourceComments.textOf(file);
      if (text.contains("nullable") || text.contains("javaName") || text.contains("javaConstant")) {
        new SourceComments(text).tagged().forEach(tagged -> add(tagged, file, file.equals(source)));
      }
    }
  }

  private void add(SourceComments.Tagged tagged, Path file, boolean inSource) {
    DocComment comment = tagged.comment();
    for (String name : comment.constants()) {
      if (!CONSTANT.matcher(name).matches()) {
        throw new BuildException(
            "%s(%s): @javaConstant '%s' is no name: list only names after the tag"
                .formatted(file, tagged.line(), name));
      }
      String key = tagged.namespaces() + name;
      constants.computeIfAbsent(
          key, _ -> new Probe(probe(tagged, file, "auto %s = " + name), name, comment));
    }
    for (String name : comment.nullable()) {
      List<String> parts = List.of(name.split("::", -1));
      if (parts.size() > 1) {
        String struct = parts.get(parts.size() - 2);
        nullableByStruct.computeIfAbsent(struct, _ -> new LinkedHashSet<>()).add(parts.getLast());
        if (inSource) { // A header may speak of more than one area uses.
          structsThatMustExist.add(struct);
        }
      }
    }
    Matcher instance = INSTANTIATION.matcher(tagged.declaration());
    if (instance.matches() && tagged.declaration().contains("__global__")) {
      String parameters = instance.group(2).replace("__grid_constant__", "").replace("%", "%%");
      String variable =
          probe(
              tagged,
              file,
              "void (*%s)(" + parameters + ") = " + instance.group(1).replace("%", "%%"));
      instantiations.add(new Probe(variable, instance.group(1), comment));
    }
  }

  /** nvcc reports a mistake in it at the comment's line. */
  private String probe(SourceComments.Tagged tagged, Path file, String definition) {
    String variable = PROBE + probeCount++;
    probes.append(
        "#line %s \"%s\"\n"
            .formatted(tagged.line(), SourceRoots.slashed(file).replaceAll("[\"\\\\\\n]", "_")));
    tagged.namespaces().forEach(name -> probes.append("namespace ").append(name).append(" { "));
    probes.append("__device__ ").append(definition.formatted(variable)).append(';');
    probes.append(" }".repeat(tagged.namespaces().size())).append('\n');
    return variable;
  }

  /** Returns the C++ to compile behind the source, which is empty if there is nothing to ask. */
  public String probes() {
    return probes.toString();
  }

  /** Drops nvcc's warnings that a constant is unused, for those that Java uses. */
  public String withoutFalseWarnings(String warnings) {
    String rest = warnings;
    for (Probe constant : constants.values()) {
      String name = Pattern.quote(constant.subject().replaceFirst(".*::", ""));
      rest = rest.replaceAll(".*#177-D: variable \"(.*::)?" + name + "\".*\\R.*\\R.*\\R?", "");
    }
    return rest.replaceAll("(?m)^Remark:.*", "").isBlank() ? "" : rest.strip();
  }

  Collection<Probe> constants() {
    return constants.values();
  }

  List<Probe> instantiations() {
    return instantiations;
  }

  /**
   * Returns the fields that a comment elsewhere lists for a struct, or for any instance of its
   * template.
   */
  Set<String> nullableIn(String struct) {
    String name = struct.replaceFirst("<.*", "");
    structsThatMustExist.remove(name);
    return nullableByStruct.getOrDefault(name, Set.of());
  }

  /** Call it once all types have been read. */
  void checkAllUsed() {
    if (!structsThatMustExist.isEmpty()) {
      throw new BuildException(
          "@nullable names the struct %s, which no kernel or variable of this file reaches: check its spelling, and give the struct's own name, not a typedef"
              .formatted(structsThatMustExist.iterator().next()));
    }
  }
}
