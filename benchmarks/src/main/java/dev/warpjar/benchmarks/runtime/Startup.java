package dev.warpjar.benchmarks.runtime;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.warpjar.benchmarks.Bench;
import dev.warpjar.benchmarks.Cxx;
import dev.warpjar.benchmarks.PythonWorker;
import dev.warpjar.benchmarks.Race;
import dev.warpjar.benchmarks.Target;
import dev.warpjar.benchmarks.Trial;
import dev.warpjar.benchmarks.Unit;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** From starting a process until it prints one saxpy's result. */
final class Startup {
  static final String TITLE = "start to first result";
  static final Target TARGET = Target.millisAbove(200, Field.CXX);

  private static final String WITH_AOT_CACHE = Field.FFM + ", AOT cache";
  private static final String RESULT = "7";

  private Startup() {}

  static Race race(Bench bench, Field field) throws IOException, InterruptedException {
    String module = field.moduleFile().toString();
    Map<String, List<String>> commands = new LinkedHashMap<>();
    if (field.has(Field.CXX) || field.has(Field.CONTROL)) {
      Path program = Cxx.program(bench, Startup.class, "first_result.cpp");
      commands.put(Field.CXX, List.of(program.toString(), module));
      commands.put(Field.CONTROL, List.of(program.toString(), module));
    }
    String core = "warpjar-(api|ptx|backend-common|benchmarks)";
    List<String> onFfm = java(core + "|backend-ffm", FirstResult.OnWarpjar.class, module);
    commands.put(Field.FFM, onFfm);
    commands.put(Field.WARPJAR_JCUDA, java(core + "|jcuda", FirstResult.OnWarpjar.class, module));
    commands.put(Field.JCUDA, java("benchmarks|^jcuda", FirstResult.OnJcuda.class, module));
    commands.put(
        Field.JAVACPP, java("benchmarks|^javacpp|^cuda", FirstResult.OnJavacpp.class, module));
    List<String> python =
        new ArrayList<>(PythonWorker.command(bench.unpack(Startup.class, "first_result.py")));
    python.add(module);
    commands.put(Field.CUPY, python);

    Race race = new Race(TITLE, Unit.MILLISECONDS, 1);
    commands.forEach(
        (name, command) -> {
          if (field.has(name)) {
            race.addForeign(name, trial(command));
          }
        });
    if (bench.admits(WITH_AOT_CACHE)) {
      addWithAotCache(race, bench, onFfm);
    }
    return race;
  }

  /** The one contender with a tuning flag: the JDK's cache of loaded and linked classes. */
  private static void addWithAotCache(Race race, Bench bench, List<String> plain)
      throws IOException, InterruptedException {
    Path cache = bench.file("first-result.aot");
    new ProcessBuilder(withOption(plain, "-XX:AOTCacheOutput=" + cache))
        .redirectErrorStream(true)
        .redirectOutput(ProcessBuilder.Redirect.DISCARD)
        .start()
        .waitFor();
    if (Files.exists(cache)) {
      race.addForeign(WITH_AOT_CACHE, trial(withOption(plain, "-XX:AOTCache=" + cache)));
    } else {
      bench.out().println(WITH_AOT_CACHE + " is left out: this JVM wrote no cache");
    }
  }

  private static List<String> withOption(List<String> java, String option) {
    List<String> command = new ArrayList<>(java);
    command.add(1, option);
    return command;
  }

  /** Each program gets only the jars that it would ship with. */
  private static List<String> java(String jarNames, Class<?> main, String module) {
    Pattern wanted = Pattern.compile(jarNames);
    String path =
        Arrays.stream(System.getProperty("java.class.path").split(File.pathSeparator))
            .filter(jar -> wanted.matcher(new File(jar).getName()).find())
            .collect(Collectors.joining(File.pathSeparator));
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    return List.of(java, "--enable-native-access=ALL-UNNAMED", "-cp", path, main.getName(), module);
  }

  private static Trial trial(List<String> command) {
    ProcessBuilder builder =
        new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT);
    builder.environment().remove("WARPJAR_BACKEND");
    return _ -> {
      try {
        long start = System.nanoTime();
        Process process = builder.start();
        String result = process.inputReader(UTF_8).readLine();
        long nanos = System.nanoTime() - start;
        process.onExit().join();
        if (!RESULT.equals(result)) {
          throw new IllegalStateException(command + " printed " + result + ", not " + RESULT);
        }
        return nanos;
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    };
  }
}
