package dev.warpjar.backend.fake.program;

import dev.warpjar.ptx.syntax.Variable;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The names that a module, a function or a pair of braces declares. */
public final class Scope {
  private static final int MAX_DIGITS = 9;

  private final @Nullable Scope outer;
  private final Map<String, Symbol> symbols = new HashMap<>();
  private final Map<String, Range> ranges = new HashMap<>();

  /** A declaration like {@code %r<100>}, whose members become symbols only when they are used. */
  private record Range(Variable variable, Function<Variable, Symbol> member) {}

  public Scope(@Nullable Scope outer) {
    this.outer = outer;
  }

  public void declare(String name, Symbol symbol) {
    symbols.put(name, symbol);
  }

  void declareRange(Variable variable, Function<Variable, Symbol> member) {
    ranges.put(variable.name(), new Range(variable, member));
  }

  public @Nullable Symbol find(String name) {
    for (Scope scope = this; scope != null; scope = scope.outer) {
      Symbol symbol = scope.own(name);
      if (symbol != null) {
        return symbol;
      }
    }
    return null;
  }

  private @Nullable Symbol own(String name) {
    Symbol symbol = symbols.get(name);
    if (symbol != null || ranges.isEmpty()) {
      return symbol;
    }
    int least = Math.max(1, name.length() - MAX_DIGITS);
    for (int at = name.length() - 1; at >= least && Character.isDigit(name.charAt(at)); at--) {
      Range range = ranges.get(name.substring(0, at));
      if (range != null
          && Integer.parseInt(name, at, name.length(), 10) < range.variable.rangeCount()) {
        symbol = range.member.apply(range.variable);
        symbols.put(name, symbol);
        return symbol;
      }
    }
    return null;
  }
}
