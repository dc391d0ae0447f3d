package dev.warpjar.ptx.syntax;

import dev.warpjar.ptx.PtxSyntaxException;
import dev.warpjar.ptx.PtxTier;
import dev.warpjar.ptx.PtxVersion;
import dev.warpjar.ptx.syntax.Lexer.Kind;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Parses what stands outside functions' bodies. */
final class ModuleParser {
  private static final Pattern VERSION = Pattern.compile("([0-9]{1,3})\\.([0-9]{1,3})");
  private static final Set<String> TOP_LEVEL =
      Set.of("visible", "extern", "weak", "common", "entry", "func", "file", "section", "alias");
  private static final Pattern OCTAL_BYTES = Pattern.compile("(?:\\\\[23][0-7]{2})++");

  private final Lexer tokens;
  private final OperandParser operands;
  private final VariableParser declarations;
  private final BodyParser bodies;
  private final Map<Integer, String> files = new HashMap<>();
  private final Set<String> defined = new HashSet<>();
  private boolean isDebug;

  ModuleParser(Lexer tokens) {
    this.tokens = tokens;
    operands = new OperandParser(tokens);
    declarations = new VariableParser(tokens, operands);
    bodies = new BodyParser(tokens, operands, declarations, this::anywhereDirective);
  }

  PtxModule module() {
    PtxVersion isa = version();
    if (!tokens.accept(Kind.DOTTED, "target")) {
      throw tokens.expected(".target after .version");
    }
    PtxTier target = target();
    int addressBits = 32;
    List<Variable> variables = new ArrayList<>();
    List<PtxFunction> functions = new ArrayList<>();
    Map<String, String> aliases = new HashMap<>();
    while (tokens.kind() != Kind.END) {
      if (tokens.accept(Kind.DOTTED, "address_size")) {
        addressBits = operands.number("32 or 64");
      } else if (tokens.accept(Kind.DOTTED, "target")) {
        PtxTier later = target();
        target = later.compareTo(target) > 0 ? later : target;
      } else if (tokens.accept(Kind.DOTTED, "alias")) {
        String alias = tokens.take(Kind.NAME, "the alias");
        tokens.expect(",");
        aliases.put(alias, tokens.take(Kind.NAME, "a function"));
      } else if (tokens.accept(Kind.DOTTED, "loc")) {
        bodies.location();
      } else if (!anywhereDirective() && !tokens.accept(";")) {
        boolean extern = declarations.linkage();
        if (declarations.atDeclaration()) {
          variables.addAll(declarations.declaration(extern));
        } else {
          functions.add(function());
        }
      }
    }
    return new PtxModule(
        isa,
        target,
        isDebug,
        addressBits,
        List.copyOf(variables),
        List.copyOf(functions),
        // Map.copyOf takes quadratic time when keys collide.
        Collections.unmodifiableMap(aliases),
        Collections.unmodifiableMap(files));
  }

  private PtxVersion version() {
    if (!tokens.accept(Kind.DOTTED, "version")) {
      throw tokens.error(
          "PTX starts with .version, and this text does not: give the output of nvcc -ptx");
    }
    Matcher parts = VERSION.matcher(tokens.text());
    if (!parts.matches()) {
      throw tokens.expected("a version such as 8.0");
    }
    tokens.next();
    return new PtxVersion(Integer.parseInt(parts.group(1)), Integer.parseInt(parts.group(2)));
  }

  /** Finds the architecture among options such as {@code debug}. */
  private PtxTier target() {
    int line = tokens.line();
    int column = tokens.column();
    String architecture = "";
    do {
      String word = tokens.take(Kind.NAME, "a target such as sm_75").replace("compute_", "sm_");
      isDebug |= word.equals("debug");
      architecture = architecture.isEmpty() || word.startsWith("sm_") ? word : architecture;
    } while (tokens.accept(","));
    try {
      return PtxTier.parse(architecture);
    } catch (IllegalArgumentException e) {
      throw new PtxSyntaxException(line, column, String.valueOf(e.getMessage()));
    }
  }

  /** nvcc writes each byte beyond ASCII in octal. Other escapes stay, as they may be controls. */
  private static String withAccents(String path) {
    return OCTAL_BYTES
        .matcher(path)
        .replaceAll(
            bytes ->
                new String(
                    bytes.group().translateEscapes().getBytes(StandardCharsets.ISO_8859_1),
                    StandardCharsets.UTF_8));
  }

  /** Parses a directive that may stand inside or outside a function, if one follows. */
  private boolean anywhereDirective() {
    if (tokens.accept(Kind.DOTTED, "file")) {
      files.put(
          operands.number("a file's number"),
          withAccents(tokens.take(Kind.STRING, "a quoted path")));
      while (tokens.accept(",")) {
        tokens.take(Kind.NUMBER, "a time or a size");
      }
    } else if (tokens.accept(Kind.DOTTED, "pragma")) {
      do {
        tokens.take(Kind.STRING, "a quoted pragma");
      } while (tokens.accept(","));
      tokens.expect(";");
    } else if (tokens.accept(Kind.DOTTED, "section")) {
      while (tokens.kind() == Kind.DOTTED || tokens.kind() == Kind.NAME) {
        tokens.next();
      }
      declarations.skipBalanced("{", "}");
    } else {
      return false;
    }
    return true;
  }

  private PtxFunction function() {
    int line = tokens.line();
    int column = tokens.column();
    boolean kernel = tokens.accept(Kind.DOTTED, "entry");
    if (!kernel && !tokens.accept(Kind.DOTTED, "func")) {
      throw tokens.expected(".entry, .func or a variable");
    }
    declarations.attribute();
    List<Variable> results = kernel ? List.of() : declarations.parameters(false);
    String name = tokens.take(Kind.NAME, "the function's name");
    List<Variable> parameters = declarations.parameters(kernel);
    Map<String, List<Long>> directives = directives();
    boolean hasBody = tokens.is("{");
    if (!hasBody && !tokens.is(";") && tokens.kind() != Kind.DOTTED) {
      throw tokens.expected("'{' or ';'");
    }
    if (hasBody && !defined.add(name)) {
      throw new PtxSyntaxException(line, column, name + " is defined twice: rename or remove one");
    }
    List<Statement> body = hasBody ? bodies.block() : List.of();
    return new PtxFunction(name, kernel, hasBody, results, parameters, directives, body, line);
  }

  private Map<String, List<Long>> directives() {
    Map<String, List<Long>> directives = new HashMap<>();
    while (tokens.kind() == Kind.DOTTED
        && !TOP_LEVEL.contains(tokens.text())
        && !declarations.atDeclaration()) {
      if (anywhereDirective()) {
        continue;
      }
      String name = tokens.next();
      List<Long> numbers = new ArrayList<>();
      if (tokens.kind() == Kind.NUMBER) {
        do {
          numbers.add((long) operands.number("a number"));
        } while (tokens.accept(","));
      }
      directives.put(name, List.copyOf(numbers));
    }
    return Collections.unmodifiableMap(directives);
  }
}
