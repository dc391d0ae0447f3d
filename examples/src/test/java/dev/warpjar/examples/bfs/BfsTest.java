package dev.warpjar.examples.bfs;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.warpjar.examples.ExampleRun;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class BfsTest {
  private Path file;

  @BeforeEach
  void choose(@TempDir Path folder) {
    file = folder.resolve("road map.txt");
  }

  private ExampleRun search(String text, long source) throws IOException {
    return ExampleRun.of("bfs", Files.writeString(file, text), source);
  }

  @Test
  void printsReachedVerticesInNumericOrder() throws IOException {
    ExampleRun run = search("# Edges\n10\t9\n9000000000\t10\n2\t9\n2\t2\n9\t10\n70\t71\n", 10);
    assertThat(run.out()).isEqualTo("2 2\n9 1\n10 0\n9000000000 1\n");
    assertThat(run.exitCode()).isZero();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "1 2\n2 3",
        "from;to;weight\n1;2;0,5\n2;3;7\n",
        "1,2 # a; b\n2,3#c\n",
        "\uFEFF# café\r\n1\t2\r\n\r\n2\t3\r\n",
        "% a\n  1 ,  2 \n # b\n2,3,\n,\n",
        "from,to\n\"1\",\"2\"\n2,3 # last\n",
        "1,2,-10,1289241911.72836\r2,3,4,1.3e9\r"
      })
  void readsAListAsPeopleSaveIt(String text) throws IOException {
    assertThat(EdgeList.read(Files.writeString(file, text), _ -> {})).containsExactly(1, 2, 2, 3);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "3|needs two ids",
        "3:4|needs two ids",
        "3,000;4|'3,000' is not an id",
        "#N/A,4|a spreadsheet's error",
        "#DIV/0!;4|a spreadsheet's error",
        "3,#REF!|needs two ids",
        "3 x|'x' is not an id",
        "from to|'from' is not an id",
        "-3 4|'-3' is not an id",
        "3.5 4|'3.5' is not an id",
        "3,,4|is not an id",
        "3 99999999999999999999|is not an id",
        "3 4 5|has 3 fields, and the first edge has 2"
      },
      quoteCharacter = '`')
  void namesABadLineByItsNumber(String line, String cause) throws IOException {
    ExampleRun run = search("# one\n\n1 2\n" + line + "\n5 6\n", 1);
    assertThat(run.err()).contains("road map.txt, line 4, '" + line + "'", cause);
    assertThat(run.out()).isEmpty();
    assertThat(run.exitCode()).isEqualTo(2);
  }

  @Test
  void takesAStrategyInEitherCase() throws IOException {
    Files.writeString(file, "1 2\n");
    assertThat(ExampleRun.of("bfs", file, 1, "--strategy", "host_loop").out())
        .isEqualTo("1 0\n2 1\n");
  }

  @Test
  void unpacksGzipAndNoticesACutFile() throws IOException {
    Path packed = file.resolveSibling("edges.txt.gz");
    try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(packed))) {
      out.write("1 2\n".getBytes(UTF_8));
    }
    assertThat(ExampleRun.of("bfs", packed, 2).out()).isEqualTo("1 1\n2 0\n");
    Files.write(packed, java.util.Arrays.copyOf(Files.readAllBytes(packed), 12));
    assertThat(ExampleRun.of("bfs", packed, 2).err()).contains("not a whole gzip file");
  }

  @Test
  void explainsWhatElseIsWrong() throws IOException {
    assertThat(ExampleRun.of("bfs", file, 1).err()).contains("Cannot read", "road map.txt");
    assertThat(search("# nothing\n", 1).err()).contains("has no edges");
    assertThat(search("5 6\n", 1).err()).contains("has the vertex 1", "such as 5");
    assertThat(ExampleRun.of("bfs", Files.writeString(file, "1 2\n", UTF_16), 1).err())
        .contains("line 1", "not UTF-8");
  }
}
