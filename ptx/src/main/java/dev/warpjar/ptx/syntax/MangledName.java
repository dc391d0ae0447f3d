package dev.warpjar.ptx.syntax;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The namespace and the last part of a name in the Itanium C++ ABI's mangling. */
public record MangledName(String namespace, String simpleName) {
  private static final Pattern PREFIX = Pattern.compile("_ZN?(St)?");
  private static final Pattern LENGTH = Pattern.compile("L?([1-9][0-9]{0,4})");

  /** A name that is not mangled stands for itself. */
  public static MangledName parse(String symbol) {
    Matcher prefix = PREFIX.matcher(symbol);
    if (!prefix.lookingAt()) {
      return new MangledName("", symbol);
    }
    boolean nested = symbol.startsWith("_ZN");
    List<String> parts = new ArrayList<>();
    Matcher length = LENGTH.matcher(symbol);
    int at = prefix.end();
    while ((nested || parts.isEmpty()) && length.region(at, symbol.length()).lookingAt()) {
      at = Math.min(symbol.length(), length.end() + Integer.parseInt(length.group(1)));
      String part = symbol.substring(length.end(), at);
      if (!part.startsWith("_GLOBAL__N") && !part.startsWith("_INTERNAL")) {
        parts.add(part);
      }
    }
    String simpleName = parts.isEmpty() ? symbol : parts.removeLast();
    return new MangledName(String.join("::", parts), simpleName);
  }

  /**
   * Returns the name as C++ spells it, such as {@code ns::scale}, without a template's arguments.
   */
  public String qualifiedName() {
    return namespace.isEmpty() ? simpleName : namespace + "::" + simpleName;
  }

  /**
   * Tells whether this belongs to CUB, Thrust or libcu++. Their headers bring kernels and variables
   * of their own, under names that change with the tier, which are no part of an area's interface.
   */
  public boolean isToolkits() {
    return namespace.matches("(cub|thrust|cuda::std|cuda::__\\w+)(::.*)?");
  }

  /** Returns the name of an enum or its constant, which may lie within a template's instance. */
  public static String lastPart(String symbol) {
    String parsed = parse(symbol).simpleName();
    if (!symbol.startsWith("_ZN") || symbol.endsWith(parsed.length() + parsed + "E")) {
      return parsed;
    }
    for (int start = 4; start < symbol.length() - 1; start++) {
      String tail = symbol.substring(start, symbol.length() - 1);
      if (symbol.endsWith("E" + tail.length() + tail + "E")) {
        return tail;
      }
    }
    return parsed;
  }
}
