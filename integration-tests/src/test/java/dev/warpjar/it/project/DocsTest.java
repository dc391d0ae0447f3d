package dev.warpjar.it.project;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class DocsTest {
  private static final Path ROOT = Path.of("..");
  private static final Path README = ROOT.resolve("README.md");

  static List<Page> pages() throws IOException {
    try (Stream<Path> docs = Files.walk(ROOT.resolve("docs"))) {
      return Stream.concat(Stream.of(README), docs.sorted())
          .filter(file -> file.toString().endsWith(".md"))
          .map(file -> new Page(ROOT, file))
          .toList();
    }
  }

  @ParameterizedTest
  @MethodSource("pages")
  void codeIsAnExcerptOfItsSource(Page page) throws IOException {
    assertThat(page.staleCode()).as("%s", page).isEmpty();
  }

  @ParameterizedTest
  @MethodSource("pages")
  void linksResolve(Page page) throws IOException {
    assertThat(page.brokenLinks()).as("%s", page).isEmpty();
  }

  @Test
  void theReadmeListsEveryPage() throws IOException {
    String readme = Files.readString(README);
    assertThat(pages().stream().skip(1).filter(page -> !readme.contains("(" + page + ")")))
        .as("pages that the README's table lacks")
        .isEmpty();
  }

  @Test
  void theChecksFindEachKindOfMistake(@TempDir Path root) throws IOException {
    Files.writeString(root.resolve("A.java"), "one\n  two\n\nthree\nfour\n");
    String text =
        """
        # The `run` command
        [good](#the-run-command) [good](A.java) [bad](#walk) [bad](B.java) `[code](x)`
        <!-- from: A.java -->
        ```java
        one
        two
        // ...
        four
        ```
        <!-- from: A.java -->
        ```java
        one
        three
        ```
        <!-- from: A.java -->
        ```java
        four
        // ...
        one
        ```
        <!-- from: B.java -->
        ```java
        one
        ```
        ```java
        unsourced
        ```
        """;
    Page page = new Page(root, Files.writeString(root.resolve("page.md"), text));
    assertThat(page.brokenLinks()).containsExactly("#walk", "B.java");
    assertThat(page.staleCode())
        .containsExactly(
            "A.java lacks\none\nthree",
            "A.java lacks\none",
            "B.java does not exist",
            "no <!-- from: FILE --> stands before\nunsourced\n");
  }
}
