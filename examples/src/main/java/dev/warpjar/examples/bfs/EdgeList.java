package dev.warpjar.examples.bfs;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.EOFException;
import java.io.FileInputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipException;

/**
 * Reads an edge list as SNAP publishes them: two ids a line, perhaps with further numbers such as a
 * weight or a time, under comments or a header.
 */
final class EdgeList {
  /** Both directions of every edge are numbered by an int. */
  private static final int MAX_EDGES = 1_000_000_000;

  private static final int LONGEST_QUOTE = 60;
  private static final Pattern NUMBER = Pattern.compile("[-+]?[0-9.,]++([eE][-+]?[0-9]++)?");
  private static final Pattern TITLE = Pattern.compile("\"?[\\p{L}_]\\P{Cc}*");
  private static final Pattern ERROR_CELL = Pattern.compile("#(N/A|NAME\\?|[A-Z/0]+!)[,;\t]");

  private final Path file;
  private final Consumer<String> notes;
  private final LongStream.Builder ends = LongStream.builder();
  private long lineNumber;
  private String line = "";
  private boolean headerSeen;
  private int columns;
  private int edges;

  private EdgeList(Path file, Consumer<String> notes) {
    this.file = file;
    this.notes = notes;
  }

  /** Returns the ids, two to an edge. A name that ends in {@code .gz} is unpacked. */
  static long[] read(Path file, Consumer<String> notes) throws IOException {
    EdgeList list = new EdgeList(file, notes);
    try (InputStream raw = new FileInputStream(file.toFile());
        InputStream in = file.toString().endsWith(".gz") ? new GZIPInputStream(raw) : raw) {
      BufferedReader lines = new BufferedReader(new InputStreamReader(in, UTF_8));
      for (String text = lines.readLine(); text != null; text = lines.readLine()) {
        list.accept(text);
      }
    } catch (FileNotFoundException e) {
      throw new IOException("Cannot read " + e.getMessage() + ". Check the path.", e);
    } catch (ZipException | EOFException e) {
      throw new IOException(file + " is not a whole gzip file. Fetch it again, or rename it.", e);
    }
    return list.ends.build().toArray();
  }

  private void accept(String text) throws IOException {
    line = ++lineNumber == 1 && text.startsWith("\uFEFF") ? text.substring(1) : text;
    if (line.startsWith("#") && ERROR_CELL.matcher(line).lookingAt()) {
      throw bad("it starts with a spreadsheet's error, not with an id");
    }
    List<String> fields = fields();
    if (fields.isEmpty()) {
      return;
    }
    if (columns == 0 && !headerSeen && isHeader(fields)) {
      headerSeen = true;
      notes.accept("Line " + lineNumber + " is taken for a header: " + quote(line));
      return;
    }
    if (fields.size() < 2) {
      throw bad("an edge needs two ids, with tabs, spaces, a comma or a semicolon between them");
    }
    ends.add(id(fields.get(0))).add(id(fields.get(1)));
    if (columns == 0) {
      columns = fields.size();
    } else if (fields.size() != columns) {
      throw bad("it has %d fields, and the first edge has %d".formatted(fields.size(), columns));
    }
    for (String more : fields.subList(2, columns)) {
      if (!NUMBER.matcher(more).matches()) {
        throw bad(quote(more) + " follows the ids, and is no number");
      }
    }
    if (++edges > MAX_EDGES) {
      throw bad("the example takes at most " + MAX_EDGES + " edges");
    }
  }

  private static boolean isHeader(List<String> fields) {
    return fields.size() >= 2 && fields.stream().allMatch(f -> TITLE.matcher(f).matches());
  }

  /** Splits the line up to any comment. A delimiter with no field before it leaves an empty one. */
  private List<String> fields() {
    int end = 0;
    while (end < line.length() && !startsComment(line.charAt(end))) {
      end++;
    }
    // Between semicolons, a comma is part of a number.
    char delimiter = line.indexOf(';', 0, end) >= 0 ? ';' : ',';
    List<String> fields = new ArrayList<>(2);
    int delimiters = 0;
    for (int at = 0; at < end; ) {
      int start = at;
      while (at < end && !isSeparator(line.charAt(at), delimiter)) {
        at++;
      }
      if (at == start) {
        delimiters += line.charAt(at++) == delimiter ? 1 : 0;
        continue;
      }
      if (delimiters > (fields.isEmpty() ? 0 : 1)) {
        fields.add("");
      }
      delimiters = 0;
      fields.add(unquoted(line.substring(start, at)));
    }
    return fields;
  }

  private static boolean startsComment(char c) {
    return c == '#' || c == '%';
  }

  private static boolean isSeparator(char c, char delimiter) {
    return c == ' ' || c == '\t' || c == delimiter;
  }

  private static String unquoted(String field) {
    return field.length() > 1 && field.startsWith("\"") && field.endsWith("\"")
        ? field.substring(1, field.length() - 1)
        : field;
  }

  private long id(String field) throws IOException {
    try {
      long id = Long.parseLong(field);
      if (id >= 0) {
        return id;
      }
    } catch (NumberFormatException _) {
      // Refused below, as a negative one is.
    }
    throw bad(quote(field) + " is not an id, a whole number from 0 to " + Long.MAX_VALUE);
  }

  private IOException bad(String cause) {
    String why =
        line.indexOf(0) >= 0 || line.indexOf('\uFFFD') >= 0
            ? "it is not UTF-8 text. Save the file as UTF-8, or end a gzip file's name in .gz"
            : cause + ". Correct the line, or put # before it";
    return new IOException("%s, line %d, %s: %s.".formatted(file, lineNumber, quote(line), why));
  }

  private static String quote(String text) {
    String shown = text.length() > LONGEST_QUOTE ? text.substring(0, LONGEST_QUOTE) + "..." : text;
    return "'" + shown.replace('\t', ' ').replaceAll("\\p{C}", "?") + "'";
  }
}
