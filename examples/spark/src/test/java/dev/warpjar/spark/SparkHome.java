package dev.warpjar.spark;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.warpjar.spi.Backend;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import org.apache.spark.launcher.JavaModuleOptions;

/** A Spark installation in a folder, on the loopback address, to which the shaded jar is sent. */
final class SparkHome {
  final Map<String, String> settings = new LinkedHashMap<>();
  final Map<String, String> environment = new LinkedHashMap<>();

  private final Path home;

  record Submission(int exitCode, String log) {}

  SparkHome(Path home) throws IOException {
    this.home = home;
    Files.createFile(home.resolve("RELEASE"));
    Files.createSymbolicLink(home.resolve("jars"), Path.of("target/spark-jars").toAbsolutePath());
    environment.put("SPARK_HOME", home.toString());
    environment.put("SPARK_SCALA_VERSION", "2.13");
    environment.put("SPARK_LOCAL_IP", "127.0.0.1");
    environment.put("SPARK_LOCAL_HOSTNAME", "127.0.0.1");
    environment.put("SPARK_LOCAL_DIRS", folder("scratch"));
    environment.put("JAVA_HOME", System.getProperty("java.home"));
    // These processes are short, and several share the cores.
    environment.put("JAVA_TOOL_OPTIONS", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC");
    environment.put("WARPJAR_BACKEND", "faulting");
    environment.put("FATAL_LAUNCH", String.valueOf(Long.MAX_VALUE));
    environment.put("TRACES", folder("traces"));
    settings.put("spark.jars", System.getProperty("fake.jar") + "," + faultingJar());
    settings.put("spark.ui.enabled", "false");
    settings.put("spark.eventLog.enabled", "true");
    settings.put("spark.eventLog.dir", folder("events"));
    settings.put("spark.eventLog.compress", "false");
    settings.put("spark.eventLog.rolling.enabled", "false");
  }

  private String folder(String name) throws IOException {
    return Files.createDirectory(home.resolve(name)).toString();
  }

  private Path faultingJar() throws IOException {
    Path jar = home.resolve("faulting.jar");
    String name = FaultingBackend.class.getName();
    String classFile = name.replace('.', '/') + ".class";
    try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(jar));
        InputStream code = FaultingBackend.class.getResourceAsStream("/" + classFile)) {
      out.putNextEntry(new JarEntry(classFile));
      code.transferTo(out);
      out.putNextEntry(new JarEntry("META-INF/services/" + Backend.class.getName()));
      out.write(name.getBytes(UTF_8));
    }
    return jar;
  }

  /** Does what {@code bin/spark-submit} does. */
  Submission submit(String master, Object... arguments) throws IOException, InterruptedException {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of(JavaModuleOptions.defaultModuleOptionArray()));
    command.addAll(List.of("-Xmx512m", "-cp", home + "/jars/*"));
    command.addAll(List.of("org.apache.spark.deploy.SparkSubmit", "--master", master));
    settings.forEach((key, value) -> command.addAll(List.of("--conf", key + "=" + value)));
    command.add(Path.of("target/spark-knn.jar").toAbsolutePath().toString());
    for (Object argument : arguments) {
      command.add(argument.toString());
    }
    Path log = home.resolve("driver.log");
    ProcessBuilder builder = new ProcessBuilder(command).directory(home.toFile());
    builder.environment().keySet().removeIf(name -> name.matches("(SPARK|HADOOP|YARN)_.*"));
    builder.environment().putAll(environment);
    Process driver = builder.redirectErrorStream(true).redirectOutput(log.toFile()).start();
    try {
      if (!driver.waitFor(8, TimeUnit.MINUTES)) {
        throw new AssertionError("Spark hangs:\n" + Files.readString(log));
      }
      return new Submission(driver.exitValue(), Files.readString(log));
    } finally {
      driver.descendants().forEach(ProcessHandle::destroyForcibly);
      driver.destroyForcibly();
    }
  }

  /** Returns the calls that an executor made to its GPU's driver. */
  List<String> trace(String executor) throws IOException {
    return Files.readAllLines(home.resolve("traces").resolve(executor));
  }

  /** Reads what Spark recorded of the one job that was submitted. */
  EventLog events() throws IOException {
    return EventLog.read(home.resolve("events"));
  }
}
