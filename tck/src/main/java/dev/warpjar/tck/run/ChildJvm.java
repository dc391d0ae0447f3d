package dev.warpjar.tck.run;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.warpjar.Backends;
import dev.warpjar.spi.Backend;
import dev.warpjar.tck.bench.Subject;
import java.io.File;
import java.io.IOException;
import java.net.URISyntaxException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.CodeSource;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * Runs a rule that faults the device in a process of its own, since a fault lasts as long as its
 * process. The child has all of this JVM's code on its class path.
 */
public final class ChildJvm {
  private static final String PASSED = "passed ";
  private static final String SKIPPED = "skipped ";
  private static final String FAILED = "failed ";
  private static final String TRACE = "\0";

  private final Class<?> main;
  private final String source;
  private final Object owner;

  /**
   * Describes the child.
   *
   * @param main makes a backend of its first argument, and passes both on to {@link #serve}
   * @param source that first argument
   * @param owner something whose class the child must be able to load
   */
  public ChildJvm(Class<?> main, String source, Object owner) {
    this.main = main;
    this.source = source;
    this.owner = owner;
  }

  /** The entry for a backend that is a service, by its name. */
  static void main(String[] arguments) throws IOException {
    serve(Backends.named(arguments[0]), arguments);
  }

  /** Runs the rule that the parent asked for, reports on it and ends this JVM. */
  @SuppressWarnings("SystemExitOutsideMain") // A backend's threads must not keep the child alive.
  public static void serve(Backend backend, String[] arguments) throws IOException {
    String report =
        switch (Requirement.find(arguments[1]).orElseThrow().runHere(Subject.of(backend))) {
          case Outcome.Passed() -> PASSED;
          case Outcome.Skipped(String reason) -> SKIPPED + reason;
          case Outcome.Failed failed ->
              FAILED + failed.message() + TRACE + failed.stackTrace().replace(TRACE, "");
        };
    Files.writeString(Path.of(arguments[2]), report);
    System.exit(0);
  }

  Outcome run(Requirement rule) {
    try {
      Path report = Files.createTempFile("warpjar-tck", ".report");
      Path output = Files.createTempFile("warpjar-tck", ".log");
      try {
        return run(rule, report, output);
      } finally {
        Files.delete(report);
        Files.delete(output);
      }
    } catch (IOException | URISyntaxException e) {
      return new Outcome.Failed(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return new Outcome.Failed(e);
    }
  }

  private Outcome run(Requirement rule, Path report, Path output)
      throws IOException, InterruptedException, URISyntaxException {
    ProcessBuilder builder = new ProcessBuilder(command(rule, report));
    builder.environment().put("CLASSPATH", classPath());
    Process child = builder.redirectErrorStream(true).redirectOutput(output.toFile()).start();
    String end;
    try {
      boolean ended = child.waitFor(Certification.RULE_LIMIT.plusMinutes(1));
      end = ended ? "ended with status " + child.exitValue() : "did not end";
    } finally {
      child.destroyForcibly();
    }
    String text = Files.readString(report);
    if (text.startsWith(PASSED) && !child.isAlive() && child.exitValue() == 0) {
      return new Outcome.Passed();
    }
    if (text.startsWith(SKIPPED)) {
      return new Outcome.Skipped(text.substring(SKIPPED.length()));
    }
    if (text.startsWith(FAILED) && text.contains(TRACE)) {
      int trace = text.lastIndexOf(TRACE);
      return new Outcome.Failed(
          new AssertionError(
              text.substring(FAILED.length(), trace),
              new AssertionError("In the rule's JVM: " + text.substring(trace + 1))));
    }
    return new Outcome.Failed(
        new AssertionError(
            "The rule's JVM %s. It wrote:\n%s"
                .formatted(end, new String(Files.readAllBytes(output), UTF_8))));
  }

  private List<String> command(Requirement rule, Path report) {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.add("--enable-native-access=ALL-UNNAMED");
    command.add("-Xmx" + Runtime.getRuntime().maxMemory() / 1024 + "k");
    command.add("-XX:TieredStopAtLevel=1");
    for (String key : System.getProperties().stringPropertyNames()) {
      if (key.startsWith("warpjar.") || key.equals("java.library.path")) {
        command.add("-D" + key + "=" + System.getProperty(key));
      }
    }
    command.addAll(List.of(main.getName(), source, rule.id(), report.toString()));
    return command;
  }

  private String classPath() throws URISyntaxException {
    List<URL> locations = new ArrayList<>();
    CodeSource own = owner.getClass().getProtectionDomain().getCodeSource();
    if (own != null && own.getLocation() != null) {
      locations.add(own.getLocation());
    }
    for (ClassLoader loader = owner.getClass().getClassLoader();
        loader != null;
        loader = loader.getParent()) {
      if (loader instanceof URLClassLoader jars) {
        locations.addAll(List.of(jars.getURLs()));
      }
    }
    Set<String> entries = new LinkedHashSet<>();
    for (URL location : locations) {
      if (location.getProtocol().equals("file")) {
        entries.add(Path.of(location.toURI()).toString());
      }
    }
    for (String entry : System.getProperty("jdk.module.path", "").split(File.pathSeparator, -1)) {
      // A folder on the module path is a module, or holds modules.
      entries.addAll(entry.isEmpty() ? List.of() : List.of(entry, entry + File.separator + "*"));
    }
    entries.add(System.getProperty("java.class.path", ""));
    entries.remove("");
    return String.join(File.pathSeparator, entries);
  }
}
