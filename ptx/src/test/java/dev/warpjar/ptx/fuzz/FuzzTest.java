package dev.warpjar.ptx.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Coverage-guided fuzzing with Jazzer. {@code -Dfuzz.runs} and {@code -Dfuzz.seed} search further.
 * An input that fails is kept in {@code target/fuzz}: add it to the seeds once it is fixed.
 */
class FuzzTest {
  private static final int RUNS = Integer.getInteger("fuzz.runs", 10_000);
  private static final int SEED = Integer.getInteger("fuzz.seed", 1);

  // The parsers reach no file, process or network, and these take seconds to install.
  private static final String INJECTION_DETECTORS =
      Stream.of(
              "ClojureLangHooks",
              "Deserialization",
              "ExpressionLanguageInjection",
              "FilePathTraversal",
              "LdapInjection",
              "NamingContextLookup",
              "OsCommandInjection",
              "ReflectiveCall",
              "RegexInjection",
              "RegexRoadblocks",
              "ScriptEngineInjection",
              "ServerSideRequestForgery",
              "SqlInjection",
              "TemplateInjection",
              "UnsafeSanitizer",
              "XPathInjection",
              "XmlParserSsrfGuidance")
          .map(name -> "com.code_intelligence.jazzer.sanitizers." + name)
          .collect(Collectors.joining(File.pathSeparator));

  @ParameterizedTest
  @CsvSource({"PtxTarget, ptx", "ManifestTarget, manifest"})
  void findsNoFailure(String target, String format, @TempDir Path corpus) throws Exception {
    Path seeds = Path.of("src/test/fuzz", format).toAbsolutePath();
    List<String> jazzer =
        List.of(
            "com.code_intelligence.jazzer.Jazzer",
            "--target_class=dev.warpjar.ptx.fuzz." + target,
            "--instrumentation_includes=dev.warpjar.**",
            "--disabled_hooks=" + INJECTION_DETECTORS,
            // Tracing comparisons is several times slower, and pays only in a long search.
            "--trace=" + (RUNS > 100_000 ? "cov:cmp" : "cov"),
            "-seed=" + SEED,
            "-runs=" + RUNS,
            "-max_len=4096",
            "-timeout=60",
            "-dict=" + seeds + ".dict",
            corpus.toString(),
            seeds.toString());
    Duration time = Duration.ofMinutes(5).plusMillis(RUNS * 5L);
    assertThat(CappedJvm.run(Path.of("target/fuzz", format), "128m", time, jazzer))
        .contains("Instrumented dev.warpjar.ptx.", "Done " + RUNS + " runs");
  }
}
