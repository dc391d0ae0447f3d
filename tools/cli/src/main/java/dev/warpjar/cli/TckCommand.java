package dev.warpjar.cli;

import dev.warpjar.Backends;
import dev.warpjar.spi.Backend;
import dev.warpjar.tck.run.Certification;
import dev.warpjar.tck.run.Outcome;
import dev.warpjar.tck.run.Report;
import dev.warpjar.tck.run.Requirement;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.Writer;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.jar.JarFile;
import java.util.zip.ZipException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code warpjar tck}. */
@Command(name = "tck", description = "Tests a backend against each rule of the specification.")
@SuppressWarnings("NullAway.Init")
final class TckCommand implements Callable<Integer> {
  @Spec private CommandSpec spec;

  @Option(
      names = "--backend",
      paramLabel = "NAME",
      description = "The backend to test. By default, the one that Device.open() takes.")
  private @Nullable String backendName;

  @Option(
      names = "--jar",
      paramLabel = "FILE",
      description = "A jar or class folder with a further backend, or its library. Repeatable.")
  private List<Path> jars = new ArrayList<>();

  @Option(
      names = "--rules",
      paramLabel = "NUMBER",
      split = ",",
      description = "Only these rules or sections, such as 3.2,8.")
  private List<String> numbers = new ArrayList<>();

  @Option(names = "--xml", paramLabel = "FILE", description = "Also write JUnit XML to this file.")
  private @Nullable Path xml;

  @Override
  public Integer call() throws IOException {
    List<Requirement> rules = chosenRules();
    Thread thread = Thread.currentThread();
    ClassLoader former = thread.getContextClassLoader();
    try (URLClassLoader loader = new URLClassLoader(jarUrls(), former)) {
      thread.setContextClassLoader(loader);
      Backend backend = backendName != null ? Backends.named(backendName) : Backends.preferred();
      try (Certification run = Certification.ofService(backend);
          Writer file = xml != null ? Files.newBufferedWriter(xml) : Writer.nullWriter()) {
        Report report = test(run, rules);
        file.write(report.toXml());
        return report.hasFailures() ? Failure.FAILED : 0;
      }
    } finally {
      thread.setContextClassLoader(former);
    }
  }

  private Report test(Certification run, List<Requirement> rules) {
    PrintWriter out = spec.commandLine().getOut();
    out.println("Testing " + run.description());
    Report report = new Report(run.description());
    for (Requirement rule : rules) {
      long start = System.nanoTime();
      Outcome outcome = run.check(rule);
      report.add(rule, outcome, Duration.ofNanos(System.nanoTime() - start));
      out.println(
          switch (outcome) {
            case Outcome.Passed() -> "ok    " + rule;
            case Outcome.Skipped(String reason) -> "skip  " + rule + ": " + reason;
            case Outcome.Failed failed ->
                "FAIL  " + rule + "\n" + failed.message().indent(6).stripTrailing();
          });
    }
    out.println(report.summary());
    return report;
  }

  private List<Requirement> chosenRules() {
    for (String number : numbers) {
      if (Requirement.all().stream().noneMatch(rule -> covers(number, rule))) {
        throw Failure.badInput(
            "There is no rule or section '" + number + "'. docs/specification.md lists them.");
      }
    }
    return Requirement.all().stream()
        .filter(
            rule -> numbers.isEmpty() || numbers.stream().anyMatch(number -> covers(number, rule)))
        .toList();
  }

  private static boolean covers(String number, Requirement rule) {
    return rule.id().equals(number) || rule.id().startsWith(number + ".");
  }

  private URL[] jarUrls() throws IOException {
    List<URL> urls = new ArrayList<>();
    for (Path jar : jars) {
      Path found = jar.toRealPath();
      if (!Files.isDirectory(found)) {
        // A class loader would pass over it in silence.
        try {
          new JarFile(found.toFile()).close();
        } catch (ZipException e) {
          throw Failure.badInput(jar + " is not a jar (" + e.getMessage() + "). Build it again.");
        }
      }
      urls.add(found.toUri().toURL());
    }
    return urls.toArray(URL[]::new);
  }
}
