package dev.warpjar.it.project;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A Markdown page, and what is wrong with it. Sources are named from {@code root}. */
record Page(Path root, Path file) {
  private static final Pattern BLOCK =
      Pattern.compile("(?ms)(?:^ *<!-- from: (\\S+) -->\\s*?)?^ *```(\\w*)\\R(.*?)^ *```$");
  private static final Pattern LINK = Pattern.compile("\\]\\(([^)\\s]+)\\)");
  private static final Pattern HEADING = Pattern.compile("(?m)^#+ (.*)$");

  List<String> staleCode() throws IOException {
    List<String> problems = new ArrayList<>();
    for (Matcher block = BLOCK.matcher(Files.readString(file)); block.find(); ) {
      String source = block.group(1);
      if (source == null) {
        if (block.group(2).equals("java")) {
          problems.add("no <!-- from: FILE --> stands before\n" + block.group(3));
        }
      } else if (!Files.isRegularFile(root.resolve(source))) {
        problems.add(source + " does not exist");
      } else {
        var missing = Excerpts.missing(block.group(3), Files.readString(root.resolve(source)));
        if (!missing.isEmpty()) {
          problems.add(source + " lacks\n" + String.join("\n", missing));
        }
      }
    }
    return problems;
  }

  List<String> brokenLinks() throws IOException {
    List<String> broken = new ArrayList<>();
    for (Matcher link = LINK.matcher(prose().replaceAll("`[^`\n]*`", "")); link.find(); ) {
      URI address = URI.create(link.group(1));
      if (!address.isAbsolute() && !resolves(address)) {
        broken.add(link.group(1));
      }
    }
    return broken;
  }

  private boolean resolves(URI address) throws IOException {
    Path target = address.getPath().isEmpty() ? file : file.resolveSibling(address.getPath());
    return Files.exists(target)
        && (address.getFragment() == null
            || new Page(root, target).anchors().contains(address.getFragment()));
  }

  /** Names the headings as GitHub does. */
  private List<String> anchors() throws IOException {
    return HEADING
        .matcher(prose())
        .results()
        .map(heading -> heading.group(1).strip().toLowerCase(Locale.ROOT))
        .map(title -> title.replaceAll("[^\\p{L}\\p{N}_ -]", "").replace(' ', '-'))
        .toList();
  }

  private String prose() throws IOException {
    return BLOCK.matcher(Files.readString(file)).replaceAll("");
  }

  @Override
  public String toString() {
    return root.relativize(file).toString();
  }
}
