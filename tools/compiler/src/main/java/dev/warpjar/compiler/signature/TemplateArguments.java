package dev.warpjar.compiler.signature;

import dev.warpjar.ptx.syntax.CppNames;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Reads a kernel's template arguments from its mangled name, in the Itanium C++ ABI. nvcc's own
 * spelling keeps typedefs, and drops the arguments of a function that is itself an argument.
 */
public final class TemplateArguments {
  private TemplateArguments() {}

  /**
   * Returns nothing for a kernel that is no template's instance. An enumerator is given by its
   * name. For what this cannot read, such as a lambda, nvcc's spelling has to do.
   */
  public static List<String> of(AreaInterface.Kernel kernel) {
    List<String> spelled = split(kernel.name());
    Optional<List<String>> mangled = CppNames.templateArguments(kernel.entry());
    if (mangled.isEmpty()) {
      return kernel.entry().startsWith("_Z") ? spelled : List.of();
    }
    List<String> read = new ArrayList<>(mangled.get());
    for (int i = 0; read.size() == spelled.size() && i < read.size(); i++) {
      if (read.get(i).startsWith("(") && spelled.get(i).matches("[\\w:]+")) {
        read.set(i, spelled.get(i).replaceFirst(".*::", ""));
      }
    }
    return read;
  }

  private static List<String> split(String name) {
    List<String> arguments = new ArrayList<>();
    int nesting = 0;
    for (int i = name.indexOf('<') + 1, start = i; start > 0 && i < name.length(); i++) {
      char c = name.charAt(i);
      if (nesting == 0 && (c == ',' || c == '>')) {
        arguments.add(name.substring(start, i).strip());
        start = i + 1;
      }
      nesting += c == '<' || c == '(' ? 1 : c == '>' || c == ')' ? -1 : 0;
    }
    return arguments;
  }
}
