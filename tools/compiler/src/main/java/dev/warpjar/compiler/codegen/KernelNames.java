package dev.warpjar.compiler.codegen;

import dev.warpjar.compiler.signature.AreaInterface.Kernel;
import dev.warpjar.compiler.signature.TemplateArguments;
import dev.warpjar.ptx.manifest.Fingerprints;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Names the kernels' methods. */
final class KernelNames {
  private static final int HASH_DIGITS = 6;

  /** The method that launches a kernel, which overloads may share, and the one that returns it. */
  record Named(Kernel kernel, String launcher, String accessor) {}

  private KernelNames() {}

  /** Gives each kernel methods after its name. */
  static List<Named> claim(List<Kernel> kernels, Names methods, JavaTypes types) {
    Map<String, List<Kernel>> overloads = new LinkedHashMap<>();
    kernels.forEach(
        k -> overloads.computeIfAbsent(k.qualifiedName(), _ -> new ArrayList<>()).add(k));
    Map<String, Long> namesakes =
        overloads.values().stream()
            .collect(Collectors.groupingBy(set -> set.getFirst().name(), Collectors.counting()));
    List<Named> named = new ArrayList<>();
    for (List<Kernel> set : overloads.values()) {
      Kernel first = set.getFirst();
      boolean ambiguous = namesakes.getOrDefault(first.name(), 0L) > 1;
      String name = methods.claim(ambiguous ? first.qualifiedName() : first.name());
      boolean javaCanOverload =
          set.stream().map(kernel -> erasures(kernel, types)).distinct().count() == set.size();
      for (Kernel kernel : set) {
        String own = set.size() == 1 ? name : methods.claim(name + " " + distinction(kernel, set));
        named.add(new Named(kernel, javaCanOverload ? name : own, own));
      }
    }
    return named;
  }

  private static List<String> erasures(Kernel kernel, JavaTypes types) {
    return kernel.parameters().stream()
        .map(p -> types.of(p.type()).replaceFirst("<.*>", ""))
        .toList();
  }

  /** Lists the parameter types that an overload does not share with all the others. */
  private static String distinction(Kernel kernel, List<Kernel> set) {
    List<String> words = new ArrayList<>();
    for (int i = 0; i < kernel.parameters().size(); i++) {
      int at = i;
      String type = spelling(kernel, at);
      if (!set.stream().allMatch(other -> spelling(other, at).equals(type))) {
        words.add(type.replace("const ", "").replace("*", ""));
      }
    }
    return words.isEmpty()
        ? "" + kernel.parameters().size()
        : String.join(" ", new LinkedHashSet<>(words));
  }

  private static String spelling(Kernel kernel, int index) {
    return index < kernel.parameters().size() ? kernel.parameters().get(index).spelling() : "";
  }

  /**
   * Returns the kernels under the names that they should have in Java: their authors' choice, and
   * else nvcc's, unless that is too long or is another instance's too.
   */
  static List<Kernel> improved(List<Kernel> kernels) {
    Map<String, List<Instance>> templates =
        kernels.stream()
            .map(Instance::of)
            .collect(Collectors.groupingBy(Instance::qualifiedTemplate));
    Map<String, Kernel> better = new HashMap<>();
    templates
        .values()
        .forEach(
            family ->
                family.forEach(each -> better.put(each.kernel.entry(), improved(each, family))));
    return kernels.stream()
        .map(kernel -> Objects.requireNonNull(better.get(kernel.entry())))
        .toList();
  }

  /** A kernel with its template's arguments, of which it may have none. */
  record Instance(Kernel kernel, List<String> arguments) {
    static Instance of(Kernel kernel) {
      return new Instance(kernel, TemplateArguments.of(kernel));
    }

    String template() {
      return kernel.name().replaceFirst("<.*", "");
    }

    String qualifiedTemplate() {
      return kernel.namespace() + "::" + template();
    }

    /** Returns the template's name in Java. */
    String stem() {
      return kernel.javaName().endsWith("<>") ? kernel.javaName().replace("<>", "") : template();
    }

    String spelling() {
      return arguments.isEmpty()
          ? kernel.qualifiedName()
          : qualifiedTemplate().replaceFirst("^::", "") + "<" + String.join(", ", arguments) + ">";
    }

    List<String> words() {
      return List.of(
          Names.identifier("_ " + String.join(" ", arguments))
              .replaceFirst("^_", "")
              .split("_", -1));
    }
  }

  private static Kernel improved(Instance instance, List<Instance> family) {
    Kernel kernel = instance.kernel;
    String chosen = kernel.javaName();
    if (!chosen.isEmpty() && !chosen.endsWith("<>")) {
      return renamed(kernel, "", chosen);
    }
    boolean confusable =
        family.stream()
            .anyMatch(
                other ->
                    other.kernel.name().equals(kernel.name())
                        && !other.arguments.equals(instance.arguments));
    if (instance.arguments.isEmpty()
        || (chosen.isEmpty() && !confusable && isReadable(kernel.name()))) {
      return kernel;
    }
    String whole = instance.stem() + "<" + String.join(",", instance.arguments) + ">";
    String telling =
        instance.stem() + " " + String.join(" ", distinguishingWords(instance, family));
    String hashed = instance.stem() + " " + Fingerprints.of(whole).substring(0, HASH_DIGITS);
    return renamed(
        kernel,
        kernel.namespace(),
        isReadable(whole) ? whole : isReadable(telling) ? telling.strip() : hashed);
  }

  private static boolean isReadable(String name) {
    return Names.identifier(name).length() <= TypeNames.READABLE_LENGTH;
  }

  /** Lists the words of an instance's arguments that some other instance lacks at their place. */
  private static List<String> distinguishingWords(Instance instance, List<Instance> family) {
    List<String> own = instance.words();
    List<List<String>> all = family.stream().map(Instance::words).toList();
    return IntStream.range(0, own.size())
        .filter(
            i ->
                all.stream()
                    .anyMatch(words -> i >= words.size() || !words.get(i).equals(own.get(i))))
        .mapToObj(own::get)
        .toList();
  }

  private static Kernel renamed(Kernel kernel, String namespace, String name) {
    return new Kernel(
        kernel.entry(), namespace, name, kernel.doc(), kernel.parameters(), kernel.javaName());
  }
}
