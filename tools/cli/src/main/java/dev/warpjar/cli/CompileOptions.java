package dev.warpjar.cli;

import dev.warpjar.compiler.KernelBuild;
import dev.warpjar.compiler.model.AreaSettings;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Stack;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.IParameterPreprocessor;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;

/** The options of {@code warpjar compile} that mirror the Maven plugin's settings. */
final class CompileOptions {
  @Option(
      names = "--tiers",
      paramLabel = "[AREA=]LIST",
      description = "PTX targets, such as sm_75,sm_90a. Default: each generation from sm_75.")
  private List<String> tiers = new ArrayList<>();

  @Option(
      names = "--cubins",
      paramLabel = "[AREA=]LIST",
      description = "GPUs that get machine code, or none. Default: all that nvcc knows.")
  private List<String> cubins = new ArrayList<>();

  @Option(
      names = {"-D", "--define"},
      paramLabel = "NAME[=VALUE]",
      description = "A preprocessor definition.")
  private List<String> defines = new ArrayList<>();

  @Option(names = "--area-define", paramLabel = "AREA=NAME[=VALUE]", description = "For one area.")
  private List<String> areaDefines = new ArrayList<>();

  @Option(
      names = "--nvcc-arg",
      paramLabel = "WORD",
      description = "As in --nvcc-arg=-lineinfo.",
      preprocessor = AnyWord.class)
  private List<String> nvccArgs = new ArrayList<>();

  @Option(names = "--area-nvcc-arg", paramLabel = "AREA=WORD", description = "For one area.")
  private List<String> areaNvccArgs = new ArrayList<>();

  @Option(names = "--include", paramLabel = "GLOB", description = "Compile only these files.")
  private List<String> includes = new ArrayList<>();

  @Option(names = "--exclude", paramLabel = "GLOB", description = "Leave out these files.")
  private List<String> excludes = new ArrayList<>();

  @Option(
      names = {"-I", "--include-dir"},
      paramLabel = "DIR",
      description = "A folder of headers.")
  private List<Path> includeDirectories = new ArrayList<>();

  @Option(
      names = "--library",
      paramLabel = "JAR",
      description = "A jar with headers in META-INF/cuda/include.")
  private List<Path> libraries = new ArrayList<>();

  @Option(
      names = "--toolkit",
      paramLabel = "DIR",
      description = "Holds bin/nvcc. Default: the one that warpjar doctor shows.")
  private @Nullable Path toolkit;

  @Option(names = "--host-compiler", paramLabel = "PROGRAM", description = "The C++ compiler.")
  private @Nullable Path hostCompiler;

  @Option(names = "--lock-dir", paramLabel = "DIR", description = "Default: SOURCE_DIR-lock.")
  private @Nullable Path lockDirectory;

  @Option(
      names = "--bindings",
      paramLabel = "N",
      description = "The form of the classes: 1 as in 0.1.0 (default), or 2 for new projects.")
  private int bindings = 1;

  void applyTo(KernelBuild build) {
    build.bindings(bindings);
    AreaSettings unset = AreaSettings.DEFAULT;
    build.settings(
        unset
            .withTiers(forAll(tiers))
            .withCubins(forAll(cubins))
            .withDefines(defines)
            .withNvccArgs(nvccArgs));
    perArea(build, scoped(tiers), list -> unset.withTiers(split(list)));
    perArea(build, scoped(cubins), list -> unset.withCubins(split(list)));
    perArea(build, areaDefines, define -> unset.withDefines(List.of(define)));
    perArea(build, areaNvccArgs, word -> unset.withNvccArgs(List.of(word)));
    build.select(includes, excludes);
    includeDirectories.forEach(build::includeDirectory);
    libraries.forEach(build::library);
    Optional.ofNullable(toolkit).ifPresent(build::toolkit);
    Optional.ofNullable(hostCompiler).ifPresent(build::hostCompiler);
    Optional.ofNullable(lockDirectory).ifPresent(build::lockDirectory);
  }

  private static List<String> forAll(List<String> lists) {
    return lists.stream().filter(l -> !l.contains("=")).flatMap(l -> split(l).stream()).toList();
  }

  private static List<String> scoped(List<String> lists) {
    return lists.stream().filter(list -> list.contains("=")).toList();
  }

  private static List<String> split(String list) {
    return List.of(list.split(",", -1));
  }

  private static void perArea(
      KernelBuild build, List<String> values, Function<String, AreaSettings> settings) {
    for (String value : values) {
      String[] parts = value.split("=", 2);
      if (parts.length < 2) {
        throw Failure.badInput("'" + value + "' names no area. Write AREA=" + value + ".");
      }
      build.area(parts[0], settings.apply(parts[1]));
    }
  }

  /**
   * Takes the next word even if it looks like one of our options, as {@code -I/usr/include} does.
   */
  static final class AnyWord implements IParameterPreprocessor {
    @Override
    @SuppressWarnings("JdkObsolete") // The signature is picocli's.
    public boolean preprocess(
        Stack<String> words, CommandSpec command, ArgSpec option, Map<String, Object> info) {
      if (words.isEmpty()) {
        return false;
      }
      option.<List<String>>getValue().add(words.pop());
      return true;
    }
  }
}
