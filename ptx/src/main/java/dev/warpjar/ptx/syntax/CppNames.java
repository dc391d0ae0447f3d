package dev.warpjar.ptx.syntax;

import dev.warpjar.ptx.KernelParameter;
import dev.warpjar.ptx.KernelSignature;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** What a name in PTX is called in C++, for messages. A name that is not mangled is itself. */
public final class CppNames {
  private static final int LONGEST = 160;
  private static final Pattern PARAMETER = Pattern.compile("_Z.*_(param_[0-9]+)");

  // _ZZ6matmulE4tile is the variable "tile" of the function "matmul". A suffix counts namesakes.
  private static final Pattern LOCAL_NAME = Pattern.compile("E([1-9][0-9]{0,2})(?=(\\w+)$)");

  private CppNames() {}

  /**
   * Returns a function's or a variable's name, such as {@code ns::scale<float, 4>}. Template
   * arguments that would fill the screen are left out, the innermost first.
   */
  public static String of(String symbol) {
    if (symbol.startsWith("_ZZ")) {
      return ofLocal(symbol);
    }
    String name = Demangler.read(symbol).map(Demangler.Name::text).orElse("");
    if (name.isEmpty()) {
      return MangledName.parse(symbol).qualifiedName();
    }
    for (int depth = 3; depth >= 0 && name.length() > LONGEST; depth--) {
      name = cut(name, depth);
    }
    return name;
  }

  /** Returns the name of a parameter, without its kernel's mangled name that nvcc puts first. */
  public static String ofParameter(String symbol) {
    Matcher numbered = PARAMETER.matcher(symbol);
    return numbered.matches() ? numbered.group(1) : symbol;
  }

  /** Returns a declaration such as {@code scale(int n, float* x)}. */
  public static String declaration(KernelSignature kernel) {
    return kernel.parameters().stream()
        .map(CppNames::declaration)
        .collect(Collectors.joining(", ", of(kernel.name()) + "(", ")"));
  }

  /** Returns a declaration such as {@code float* x}. */
  public static String declaration(KernelParameter parameter) {
    return parameter.typeName() + " " + ofParameter(parameter.name());
  }

  /** Returns a function's template arguments, or nothing if its name cannot be read. */
  public static Optional<List<String>> templateArguments(String symbol) {
    return Demangler.read(symbol).map(Demangler.Name::arguments);
  }

  /** Returns those of some symbols that a name stands for: in PTX, or else in C++. */
  public static List<String> find(String name, Collection<String> symbols) {
    if (symbols.contains(name)) {
      return List.of(name);
    }
    String wanted = name.replace(" ", "");
    return symbols.stream()
        .filter(
            symbol ->
                of(symbol).replace(" ", "").equals(wanted)
                    || MangledName.parse(symbol).qualifiedName().equals(wanted))
        .toList();
  }

  /** Returns a name by which {@link #find} finds each symbol. Only overloads keep their own. */
  public static List<String> distinct(Collection<String> symbols) {
    List<String> names = symbols.stream().map(CppNames::of).toList();
    Map<String, Long> counts =
        names.stream().collect(Collectors.groupingBy(name -> name, Collectors.counting()));
    Iterator<String> symbol = symbols.iterator();
    List<String> distinct = new ArrayList<>();
    for (String name : names) {
      String own = symbol.next();
      distinct.add(counts.getOrDefault(name, 0L) > 1 ? own : name);
    }
    return distinct;
  }

  private static String cut(String name, int depth) {
    StringBuilder kept = new StringBuilder();
    int nesting = 0;
    for (int i = 0; i < name.length(); i++) {
      char c = name.charAt(i);
      nesting -= c == '>' ? 1 : 0;
      if (nesting <= depth) {
        kept.append(c).append(c == '<' && nesting == depth ? "..." : "");
      }
      nesting += c == '<' ? 1 : 0;
    }
    return kept.toString();
  }

  private static String ofLocal(String symbol) {
    Matcher candidate = LOCAL_NAME.matcher(symbol);
    while (candidate.find()) {
      int length = Integer.parseInt(candidate.group(1));
      String rest = candidate.group(2);
      if (length <= rest.length() && rest.substring(length).matches("(_+[0-9]+_?)?")) {
        return rest.substring(0, length);
      }
    }
    return "a local function of "
        + MangledName.parse("_Z" + symbol.replaceFirst("_Z+", "")).qualifiedName();
  }
}
