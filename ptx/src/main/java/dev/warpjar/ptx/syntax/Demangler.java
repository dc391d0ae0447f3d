package dev.warpjar.ptx.syntax;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Reads a name that is mangled in the Itanium C++ ABI, up to a function's parameters. */
final class Demangler {
  private static final int MAX_DEPTH = 500;
  private static final int MAX_TEXT = 1 << 18;
  private static final String BUILTIN_CODES = "vwbcahstijlmxynofdegz";
  private static final List<String> BUILTINS =
      List.of(
          "void",
          "wchar_t",
          "bool",
          "char",
          "signed char",
          "unsigned char",
          "short",
          "unsigned short",
          "int",
          "unsigned int",
          "long",
          "unsigned long",
          "long long",
          "unsigned long long",
          "__int128",
          "unsigned __int128",
          "float",
          "double",
          "long double",
          "__float128",
          "...");

  private final String symbol;
  private final List<String> substitutions = new ArrayList<>();
  private int at;
  private int depth;

  /** A name, and the arguments of its last part. */
  record Name(String text, List<String> arguments) {}

  private Demangler(String symbol) {
    this.symbol = symbol;
  }

  /** Returns nothing for a name that is not mangled, or has a part such as a lambda. */
  static Optional<Name> read(String symbol) {
    try {
      Demangler reader = new Demangler(symbol);
      return reader.skip("_Z") ? Optional.of(reader.name()) : Optional.empty();
    } catch (IllegalArgumentException | IndexOutOfBoundsException unreadable) {
      return Optional.empty();
    }
  }

  private Name name() {
    boolean nested = skip("N");
    while (nested && (skip("K") || skip("V"))) {
      // A method's qualifiers say nothing of its name.
    }
    String text = skip("St") ? "std" : "";
    boolean substitutable = false;
    boolean named = false;
    List<String> arguments = List.of();
    while (nested ? !skip("E") : !named || (arguments.isEmpty() && sees("I"))) {
      if (substitutable) {
        substitutions.add(text);
      }
      substitutable = !sees("S");
      arguments = List.of();
      if (skip("I")) {
        arguments = arguments();
        text += "<" + String.join(", ", arguments) + ">";
      } else if (skip("S")) {
        text = substitutions.get(index());
      } else {
        String part = sourceName();
        boolean hidden = part.startsWith("_GLOBAL__N") || part.startsWith("_INTERNAL");
        text = hidden ? text : text.isEmpty() ? part : text + "::" + part;
      }
      named = true;
      require(text.length() < MAX_TEXT);
    }
    return new Name(text, arguments);
  }

  private String sourceName() {
    skip("L");
    int length = Integer.parseInt(digits());
    at += length;
    return symbol.substring(at - length, at);
  }

  /** Reads up to the closing E. A pack's elements join the list. */
  private List<String> arguments() {
    require(++depth < MAX_DEPTH);
    List<String> arguments = new ArrayList<>();
    while (!skip("E")) {
      if (skip("J")) {
        arguments.addAll(arguments());
      } else if (skip("X")) {
        skip("ad");
        require(skip("L"));
        arguments.add(literal());
        require(skip("E"));
      } else {
        arguments.add(skip("L") ? literal() : type());
      }
    }
    depth--;
    return arguments;
  }

  private String literal() {
    if (skip("_Z")) {
      String entity = name().text;
      var _ = typesToEnd();
      return entity;
    }
    boolean builtin = BUILTIN_CODES.indexOf(symbol.charAt(at)) >= 0;
    String type = type();
    String value = (skip("n") ? "-" : "") + digits();
    require(skip("E"));
    return type.equals("bool")
        ? String.valueOf(!value.equals("0"))
        : builtin ? value : "(" + type + ")" + value;
  }

  private List<String> typesToEnd() {
    List<String> types = new ArrayList<>();
    while (!skip("E")) {
      types.add(type());
    }
    return types;
  }

  private String type() {
    int builtin = BUILTIN_CODES.indexOf(symbol.charAt(at));
    if (builtin >= 0) {
      at++;
      return BUILTINS.get(builtin);
    }
    require(++depth < MAX_DEPTH);
    boolean repeated = sees("S") && !sees("St");
    String type = compoundType();
    require(type.length() < MAX_TEXT);
    depth--;
    if (!repeated || symbol.charAt(at - 1) != '_') {
      substitutions.add(type);
    }
    return type;
  }

  private String compoundType() {
    if (skip("P")) {
      return type() + "*";
    } else if (skip("R") || skip("O")) {
      return type() + "&";
    } else if (sees("r") || sees("V") || sees("K")) {
      skip("r");
      return (skip("V") ? "volatile " : "") + (skip("K") ? "const " : "") + type();
    } else if (skip("A")) {
      String length = digits();
      require(skip("_"));
      return type() + "[" + length + "]";
    } else if (skip("F")) {
      return type() + "(" + String.join(", ", typesToEnd()) + ")";
    } else if (skip("Dp")) {
      return type() + "...";
    } else if (skip("T")) {
      return "T" + index();
    }
    return name().text;
  }

  private int index() {
    int end = symbol.indexOf('_', at);
    String number = symbol.substring(at, end);
    require(number.matches("[0-9A-Z]*"));
    at = end + 1;
    return number.isEmpty() ? 0 : Integer.parseInt(number, Character.MAX_RADIX) + 1;
  }

  private String digits() {
    int start = at;
    while (Character.isDigit(symbol.charAt(at))) {
      at++;
    }
    return symbol.substring(start, at);
  }

  private boolean sees(String code) {
    return symbol.startsWith(code, at);
  }

  private boolean skip(String code) {
    boolean seen = sees(code);
    at += seen ? code.length() : 0;
    return seen;
  }

  private static void require(boolean condition) {
    if (!condition) {
      throw new IllegalArgumentException("a mangling that is not understood");
    }
  }
}
