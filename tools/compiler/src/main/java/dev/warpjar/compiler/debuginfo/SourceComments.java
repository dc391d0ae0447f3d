package dev.warpjar.compiler.debuginfo;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The comments of one C++ file that stand on lines of their own. */
final class SourceComments {
  /** Literals are matched too, so that a comment mark within one starts nothing. */
  private static final Pattern TOKEN =
      Pattern.compile(
          "/\\*(?s:.*?)\\*/|//[^\\n]*+|R\"([^(\\s]{0,16})\\((?s:.*?)\\)\\1\""
              + "|\"(?:[^\"\\\\\\n]++|\\\\.)*+\"|'(?:[^'\\\\\\n]|\\\\.)'");

  /** A line of an earlier declaration: it has punctuation, is a directive, or is a macro's call. */
  private static final Pattern ENDS_SEARCH =
      Pattern.compile("\\s*|.*[;{}].*|\\s*#.*|\\s*[A-Za-z]\\w*\\(.*\\)\\s*");

  private static final Pattern BRACE = Pattern.compile("\\bnamespace\\s+([\\w:]+)\\s*\\{|[{}]");
  private static final Pattern DECLARATION = Pattern.compile("[^;{]*+");

  private final List<String> code;
  private final Map<Integer, String> endingOnLine = new HashMap<>();

  SourceComments(String source) {
    String text = source.replace("\uFEFF", "").replaceAll("\r\n?", "\n");
    StringBuilder blanked = new StringBuilder();
    Matcher token = TOKEN.matcher(text);
    int line = 1;
    int from = 0;
    int lineCommentEnd = -1;
    while (token.find()) {
      String gap = text.substring(from, token.start());
      String found = token.group();
      line += newlines(gap) + newlines(found);
      boolean startsLine = (from == 0 || gap.contains("\n")) && lastLine(gap).isBlank();
      if (startsLine && found.startsWith("//")) {
        String before = lineCommentEnd == line - 1 ? endingOnLine.remove(line - 1) + "\n" : "";
        endingOnLine.put(line, before + found.replaceFirst("^//+!? ?", ""));
        lineCommentEnd = line;
      } else if (startsLine && found.startsWith("/*")) {
        endingOnLine.put(line, withoutMarks(found));
      }
      blanked.append(gap).append("\n".repeat(newlines(found)));
      from = token.end();
    }
    code = List.of(blanked.append(text, from, text.length()).toString().split("\n", -1));
  }

  static SourceComments of(Path file) {
    return new SourceComments(textOf(file));
  }

  static String textOf(Path file) {
    try {
      return new String(Files.readAllBytes(file), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Returns the comment just above the declaration whose name is on a line, counted from 1. */
  DocComment above(int nameLine) {
    for (int line = nameLine; line >= 1 && line <= code.size(); line--) {
      String content = code.get(line - 1);
      String comment = endingOnLine.get(line);
      boolean belongsToAnother = line < nameLine && ENDS_SEARCH.matcher(content).matches();
      if (comment != null && (content.isBlank() || !belongsToAnother)) {
        return DocComment.parse(comment);
      } else if (belongsToAnother) {
        break;
      }
    }
    return DocComment.NONE;
  }

  /**
   * A comment that holds one of Warpjar's tags.
   *
   * @param namespaces those that it stands in, the outermost first
   * @param declaration the code below it, up to a semicolon or a brace
   */
  record Tagged(DocComment comment, int line, List<String> namespaces, String declaration) {}

  List<Tagged> tagged() {
    List<Tagged> found = new ArrayList<>();
    String text = String.join("\n", code);
    Matcher brace = BRACE.matcher(text);
    Deque<String> open = new ArrayDeque<>();
    int start = 0;
    boolean more = brace.find();
    for (int line = 1; line <= code.size(); start += code.get(line++ - 1).length() + 1) {
      for (; more && brace.start() < start; more = brace.find()) {
        if (brace.group().equals("}")) {
          open.pollLast();
        } else {
          open.add(Objects.requireNonNullElse(brace.group(1), ""));
        }
      }
      String comment = endingOnLine.get(line);
      if (comment != null && DocComment.TAG.matcher(comment).find()) {
        Matcher declaration = DECLARATION.matcher(text).region(start, text.length());
        found.add(
            new Tagged(
                DocComment.parse(comment),
                line,
                open.stream().filter(name -> !name.isEmpty()).toList(),
                declaration.lookingAt()
                    ? declaration.group().replaceAll("\\s+", " ").strip()
                    : ""));
      }
    }
    return found;
  }

  private static String withoutMarks(String block) {
    return block
        .substring(2, block.length() - 2)
        .lines()
        .map(line -> line.replaceFirst("^\\s*(\\*+|!)? ?", "").stripTrailing())
        .collect(Collectors.joining("\n"));
  }

  private static String lastLine(String text) {
    return text.substring(text.lastIndexOf('\n') + 1);
  }

  private static int newlines(String text) {
    return (int) text.chars().filter(c -> c == '\n').count();
  }
}
