package dev.warpjar.ptx.syntax;

import dev.warpjar.ptx.PtxSyntaxException;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/** A cursor over the tokens of PTX text. It holds one token, and the parsers' depth of nesting. */
final class Lexer {
  enum Kind {
    NAME,
    /** A directive, type or modifier. Its text leaves out the dot. */
    DOTTED,
    NUMBER,
    STRING,
    PUNCTUATION,
    END
  }

  private static final Set<String> PAIRS = Set.of("<<", ">>", "<=", ">=", "==", "!=", "&&", "||");
  private static final String PUNCTUATION = ",;:(){}[]<>+-*/%!~&|^?=@";
  private static final char BYTE_ORDER_MARK = 0xFEFF;

  private final String source;
  private final Map<String, String> spellings = new HashMap<>();
  private int position;
  private int lineStart;
  private int line = 1;
  private int column;
  private int depth;
  private Kind kind = Kind.END;
  private String text = "";

  Lexer(String source) {
    if (source.length() > PtxModule.MAX_CHARACTERS) {
      throw new PtxSyntaxException(
          1,
          1,
          "the text has %d characters, and the limit is %d: split it into several modules"
              .formatted(source.length(), PtxModule.MAX_CHARACTERS));
    }
    this.source = source;
    position = lineStart = at(0) == BYTE_ORDER_MARK ? 1 : 0;
    next();
  }

  Kind kind() {
    return kind;
  }

  String text() {
    return text;
  }

  int line() {
    return line;
  }

  int column() {
    return column;
  }

  boolean is(String punctuation) {
    return kind == Kind.PUNCTUATION && text.equals(punctuation);
  }

  boolean accept(String punctuation) {
    return accept(Kind.PUNCTUATION, punctuation);
  }

  boolean accept(Kind wanted, String spelling) {
    boolean found = kind == wanted && text.equals(spelling);
    if (found) {
      next();
    }
    return found;
  }

  void expect(String punctuation) {
    if (!accept(punctuation)) {
      throw expected("'" + punctuation + "'");
    }
  }

  String take(Kind wanted, String description) {
    if (kind != wanted) {
      throw expected(description);
    }
    return next();
  }

  void descend() {
    if (++depth > PtxModule.MAX_NESTING) {
      throw error("nesting is deeper than " + PtxModule.MAX_NESTING + " levels: flatten it");
    }
  }

  void ascend() {
    depth--;
  }

  PtxSyntaxException expected(String description) {
    if (kind == Kind.END) {
      return error(
          "expected " + description + ", but the text ends: check that the file is complete");
    }
    String found = text.length() > 40 ? text.substring(0, 40) + "..." : text;
    return error(
        "expected %s, but found '%s%s': correct the text here or just before, or generate it again with nvcc -ptx"
            .formatted(description, kind == Kind.DOTTED ? "." : "", found));
  }

  PtxSyntaxException error(String causeAndRemedy) {
    return new PtxSyntaxException(line, column, causeAndRemedy);
  }

  /** Moves to the next token, and returns the text of the one that it leaves. */
  String next() {
    String previous = text;
    skipTrivia();
    column = position - lineStart + 1;
    int start = position;
    char first = at(position);
    // A driver's image ends in a zero byte.
    if (position >= source.length() || (first == 0 && position == source.length() - 1)) {
      kind = Kind.END;
    } else if (isDigit(first) || startsFraction()) {
      kind = Kind.NUMBER;
      skipNumber();
    } else if (first == '.' && isNamePart(at(position + 1))) {
      kind = Kind.DOTTED;
      start = ++position;
      skipDotted();
    } else if (isNamePart(first) || (first == '%' && isNamePart(at(position + 1)))) {
      kind = Kind.NAME;
      position++;
      skipNameParts();
    } else if (first == '"') {
      kind = Kind.STRING;
      text = string();
      return previous;
    } else if (PUNCTUATION.indexOf(first) >= 0) {
      kind = Kind.PUNCTUATION;
      boolean mayPair = "<>=&|".indexOf(at(position + 1)) >= 0;
      position += mayPair && PAIRS.contains(source.substring(start, start + 2)) ? 2 : 1;
    } else {
      throw error(
          "character U+%04X cannot stand in PTX: give PTX text in ASCII or UTF-8, not a cubin or UTF-16"
              .formatted((int) first));
    }
    text = spellings.computeIfAbsent(source.substring(start, position), spelling -> spelling);
    return previous;
  }

  private void skipTrivia() {
    while (true) {
      char c = at(position);
      if (c == ' ' || (c >= '\t' && c <= '\r')) {
        skipCharacter();
      } else if (c == '#'
          || (c == '/' && at(position + 1) == '/')
          || (c == '@' && source.startsWith("@@DWARF", position))) {
        while (position < source.length() && !isLineBreak(at(position))) {
          position++;
        }
      } else if (c == '/' && at(position + 1) == '*') {
        int end = source.indexOf("*/", position + 2);
        if (end < 0) {
          column = position - lineStart + 1;
          throw error("this comment never ends: close it with */");
        }
        while (position < end + 2) {
          skipCharacter();
        }
      } else {
        return;
      }
    }
  }

  private void skipCharacter() {
    char c = source.charAt(position++);
    if (c == '\n' || (c == '\r' && at(position) != '\n')) {
      line++;
      lineStart = position;
    }
  }

  /** Tells {@code .5} from the modifier of {@code tex.2d}. */
  private boolean startsFraction() {
    return at(position) == '.'
        && isDigit(at(position + 1))
        && (position == 0 || !isNamePart(at(position - 1)));
  }

  private void skipNumber() {
    boolean decimal = at(position) != '0' || "xXfFdDbB".indexOf(at(position + 1)) < 0;
    while (isNamePart(at(position)) || (decimal && at(position) == '.')) {
      char c = source.charAt(position++);
      if (decimal && (c == 'e' || c == 'E') && (at(position) == '+' || at(position) == '-')) {
        position++;
      }
    }
  }

  private void skipDotted() {
    skipNameParts();
    while (at(position) == ':' && at(position + 1) == ':') {
      position += 2;
      skipNameParts();
    }
  }

  private void skipNameParts() {
    while (isNamePart(at(position))) {
      position++;
    }
  }

  private String string() {
    int start = ++position;
    while (at(position) != '"') {
      if (position >= source.length() || isLineBreak(at(position))) {
        throw error("this string never ends: close it with \" on the same line");
      }
      position += at(position) == '\\' && !isLineBreak(at(position + 1)) ? 2 : 1;
    }
    return source.substring(start, position++);
  }

  private char at(int index) {
    return index < source.length() ? source.charAt(index) : 0;
  }

  private static boolean isLineBreak(char c) {
    return c == '\n' || c == '\r';
  }

  private static boolean isDigit(char c) {
    return c >= '0' && c <= '9';
  }

  private static boolean isNamePart(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || isDigit(c) || c == '_' || c == '$';
  }
}
