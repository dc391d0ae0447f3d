package dev.warpjar.examples;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FullDiskTest {
  @Test
  void aResultThatCannotBeWrittenIsAnError(@TempDir Path folder) throws IOException {
    String edges = Files.writeString(folder.resolve("edges"), "1 2\n").toString();
    byte[] zero = {1, 0, 0, 0, 0, 0, 0, 0};
    String vectors = Files.write(folder.resolve("vectors"), zero).toString();

    assertFails("bfs", edges, "1");
    assertFails("knn", vectors, vectors, "1");
  }

  private static void assertFails(String... arguments) throws IOException {
    Writer refusing = Writer.nullWriter();
    refusing.close();
    StringWriter err = new StringWriter();
    int exitCode =
        Examples.commandLine()
            .setOut(new PrintWriter(refusing))
            .setErr(new PrintWriter(err))
            .execute(arguments);
    assertThat(exitCode).isEqualTo(2);
    assertThat(err.toString()).contains("Cannot write the result");
  }
}
