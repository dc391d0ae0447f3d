package dev.warpjar.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.warpjar.model.NoDeviceException;
import dev.warpjar.model.WarpjarException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class WarpjarTest {
  @Test
  void helpGoesToStandardOutput() {
    Invocation help = Invocation.of("--help");
    assertThat(help.exitCode()).isZero();
    assertThat(help.out()).contains("Usage: warpjar", "Exit codes");
    assertThat(help.err()).isEmpty();
  }

  @Test
  void printsItsVersion() {
    assertThat(Invocation.of("--version").out()).matches("warpjar \\d+\\.\\d+\\.\\S+\\R");
  }

  @Test
  void lostOutputIsNoSuccess() {
    var out = new PrintWriter(new StringWriter());
    var err = new StringWriter();
    out.close();
    assertThat(Warpjar.execute(out, new PrintWriter(err), "--version")).isEqualTo(2);
    assertThat(err.toString()).contains("Cannot write to standard output");
  }

  @Test
  void noSubcommandIsBadUsage() {
    Invocation bare = Invocation.of();
    assertThat(bare.exitCode()).isEqualTo(2);
    assertThat(bare.out()).isEmpty();
    assertThat(bare.err()).contains("Commands:");
  }

  @Test
  void suggestsTheSubcommandThatWasMeant() {
    Invocation typo = Invocation.of("hel");
    assertThat(typo.exitCode()).isEqualTo(2);
    assertThat(typo.err()).contains("'hel'", "warpjar help");
  }

  static List<Arguments> failures() {
    return List.of(
        arguments(Failure.failed("a race"), 1, "a race"),
        arguments(Failure.badInput("a typo"), 2, "a typo"),
        arguments(new IllegalArgumentException("100% wrong"), 2, "100% wrong"),
        arguments(new NoDeviceException("no driver"), 2, "no driver"),
        arguments(new WarpjarException("damaged"), 1, "damaged"),
        arguments(new UncheckedIOException(new NoSuchFileException("x")), 2, "x does not exist"),
        arguments(new AccessDeniedException("x"), 2, "permissions"),
        arguments(new OutOfMemoryError("Java heap space"), 2, "-Xmx"),
        arguments(new NullPointerException(), 1, "Internal error"));
  }

  @ParameterizedTest
  @MethodSource("failures")
  void aFailureIsOneLine(Throwable thrown, int exitCode, String text) {
    var err = new StringWriter();
    assertThat(Failure.report(thrown, new PrintWriter(err))).isEqualTo(exitCode);
    assertThat(err.toString()).hasLineCount(1).startsWith("warpjar: ").contains(text);
  }
}
