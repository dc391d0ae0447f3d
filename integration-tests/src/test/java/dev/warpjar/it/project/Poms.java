package dev.warpjar.it.project;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** Reads the reactor's poms, each by its module's folder. */
final class Poms {
  private Poms() {}

  static List<String> publishedModules() throws IOException {
    List<String> published = new ArrayList<>();
    for (String module : values(".", "module")) {
      if (!values(module, "maven.deploy.skip").contains("true")) {
        published.add(module);
      }
    }
    return published;
  }

  static List<String> values(String module, String element) throws IOException {
    return Pattern.compile("<" + element + ">([^<]*)<")
        .matcher(Files.readString(Path.of("..", module, "pom.xml")))
        .results()
        .map(match -> match.group(1))
        .toList();
  }
}
