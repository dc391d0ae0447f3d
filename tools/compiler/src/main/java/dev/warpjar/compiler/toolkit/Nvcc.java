package dev.warpjar.compiler.toolkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.warpjar.compiler.model.AreaSettings;
import dev.warpjar.compiler.model.BuildException;
import dev.warpjar.ptx.PtxTier;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** NVIDIA's compiler, as a function from a source and a tier to PTX. */
public final class Nvcc {
  static final String NO_DEVICE_LAUNCH =
      "Areas are not linked, so a kernel cannot do that: launch from Java, use a megakernel, or share the work as a __device__ function through a header";

  private static final Pattern BAD_HOST =
      Pattern.compile(
          "unsupported (GNU|clang|Microsoft Visual Studio) version|Failed to preprocess host compiler|Cannot find compiler");
  private static final Pattern WORD = Pattern.compile("\"([^\"]*)\"|\\S+");
  private static final List<String> ENVIRONMENT =
      List.of(
          "NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS", "NVCC_CCBIN", "CPATH", "CPLUS_INCLUDE_PATH");
  private static final Pattern OURS =
      Pattern.compile(
          "(-arch|--gpu-architecture|-gencode|--generate-code|-code|--gpu-code|-o|--output-file)(=.*)?");
  private static final Pattern DEBUG_LEVEL =
      Pattern.compile("-G|--device-debug|-lineinfo|--generate-line-info|--?dopt(=on)?|on");
  private static final Pattern LOCATION =
      Pattern.compile("(?m)^([^\\s:(][^:\\n]*?)(\\(\\d+\\):|:\\d+:)");

  /**
   * One compilation's result.
   *
   * @param inputs every file that was read, as nvcc spells it
   */
  public record Output(String ptx, List<String> inputs, String warnings) {}

  private final Path program;
  private final Optional<Path> hostCompiler;
  private final Map<String, String> environment;
  private final Map<List<String>, List<String>> ptxasOptions = new ConcurrentHashMap<>();
  private @Nullable String version;

  Nvcc(Path program, Optional<Path> hostCompiler, Map<String, String> environment) {
    this.program = program;
    this.hostCompiler = hostCompiler;
    this.environment = environment;
  }

  /** Returns all that affects the output apart from the sources and the area's settings. */
  public synchronized List<String> identity() {
    if (version == null) {
      version = Processes.ask(program, "--version");
    }
    List<String> identity = new ArrayList<>(List.of(program.toString(), version));
    hostCompiler.ifPresent(host -> identity.add(host.toString()));
    ENVIRONMENT.forEach(name -> identity.add(environment.getOrDefault(name, "")));
    return identity;
  }

  /** Compiles the code to ship. {@code source} is relative to the source folder. */
  public Output compile(SourceRoots roots, Path source, PtxTier tier, AreaSettings settings) {
    Output raw = run(roots, source, "", tier, settings.defines(), settings.nvccArgs());
    return new Output(StablePtx.of(raw.ptx(), roots), raw.inputs(), raw.warnings());
  }

  /**
   * Compiles the same declarations again, and any {@code appendix}, for the sake of their debug
   * sections.
   */
  public String describe(
      SourceRoots roots, Path source, String appendix, PtxTier tier, AreaSettings settings) {
    List<String> arguments = new ArrayList<>(settings.nvccArgs());
    boolean debugAnyway = arguments.contains("-G") || arguments.contains("--device-debug");
    arguments.removeIf(DEBUG_LEVEL.asMatchPredicate());
    // nvcc does not describe an unused __grid_constant__ parameter, so the attribute is swapped.
    arguments.addAll(List.of("-G", "-w", "-Dgrid_constant=unused"));
    // Nor the fields of a struct that no code touches, unless it is told to keep them.
    arguments.addAll(List.of("-Xcudafe", "--no_remove_unneeded_entities"));
    if (!debugAnyway) {
      arguments.add("-U__CUDACC_DEBUG__");
    }
    return run(roots, source, appendix, tier, settings.defines(), arguments).ptx();
  }

  /**
   * Conda's nvcc runs the GCC beside it, but unless told so it asks the one on PATH for its
   * version.
   */
  private Optional<Path> host() {
    boolean isChosen =
        !environment.getOrDefault("NVCC_CCBIN", "").isEmpty()
            || (environment.getOrDefault("NVCC_PREPEND_FLAGS", "")
                    + environment.getOrDefault("NVCC_APPEND_FLAGS", ""))
                .matches("(?s).*(-ccbin|--compiler-bindir).*");
    if (hostCompiler.isPresent()
        || isChosen
        || !Files.isDirectory(program.resolveSibling("../conda-meta"))) {
      return hostCompiler;
    }
    return Stream.of("g++", "x86_64-conda-linux-gnu-g++", "aarch64-conda-linux-gnu-g++")
        .map(program::resolveSibling)
        .filter(Files::isExecutable)
        .findFirst();
  }

  public Path program() {
    return program;
  }

  /** Returns the release, such as 13.0.88. */
  public String release() {
    return identity().get(1).replaceFirst("(?s).*, V(\\S+).*", "$1");
  }

  /** Compiles a kernel as a build would, and names the host compiler. */
  public String describeHostCompiler() {
    return Processes.withScratch(
        scratch -> {
          Files.writeString(
              scratch.resolve("host.cu"),
              """
        #if defined(_MSC_VER)
        warpjar_host MSVC _MSC_VER
        #elif defined(__clang__)
        warpjar_host __VERSION__
        #else
        warpjar_host GCC __VERSION__
        #endif
        """);
          ask(List.of("-E", "host.cu", "-o", "host.txt"), scratch, scratch);
          Files.writeString(scratch.resolve("kernel.cu"), "__global__ void kernel() {}");
          ask(List.of("-cubin", "kernel.cu"), scratch, scratch);
          return text(scratch.resolve("host.txt"))
              .replaceFirst("(?s).*warpjar_host ", "")
              .replace("\"", "")
              .strip();
        });
  }

  /**
   * Returns the options that nvcc itself would give ptxas. A cubin that needs linking is of no use,
   * so that one is left out.
   */
  public List<String> ptxasOptions(SourceRoots roots, List<String> arguments) {
    return arguments.isEmpty()
        ? List.of()
        : ptxasOptions.computeIfAbsent(arguments, _ -> dryRun(roots, arguments));
  }

  private List<String> dryRun(SourceRoots roots, List<String> arguments) {
    String steps =
        Processes.withScratch(
            scratch -> {
              List<String> words = new ArrayList<>(List.of("--dryrun", "-cubin"));
              words.addAll(arguments);
              words.add(Files.createFile(scratch.resolve("area.cu")).toString());
              return ask(words, roots.source(), scratch);
            });
    String step =
        steps
            .lines()
            .filter(line -> line.startsWith("#$ ptxas "))
            .findFirst()
            .orElseThrow(
                () ->
                    new BuildException(
                        "with the nvccArgs %s, nvcc makes no cubin: remove the one that changes what it makes"
                            .formatted(arguments)));
    List<String> words =
        WORD.matcher(step)
            .results()
            .map(word -> word.group(1) == null ? word.group() : word.group(1))
            .toList();
    return words.subList(2, words.lastIndexOf("-o") - 1).stream()
        .filter(word -> !word.matches("-arch=.*|-m64|--compile-only"))
        .toList();
  }

  private List<String> command(List<String> words) {
    List<String> command = new ArrayList<>(List.of(program.toString()));
    host().ifPresent(host -> command.addAll(List.of("-ccbin", path(host))));
    command.addAll(words);
    return command;
  }

  private String ask(List<String> words, Path directory, Path scratch) throws IOException {
    Processes.Result result = Processes.run(command(words), directory, scratch);
    if (!result.succeeded()) {
      throw new BuildException(
          "%s failed:\n%s%s".formatted(program, result.output(), adviceOn(result.output())));
    }
    return result.output();
  }

  private static String adviceOn(String messages) {
    if (BAD_HOST.matcher(messages).find()) {
      return "\nnvcc has no C++ compiler that it supports. Set hostCompiler (--host-compiler) to one. Or unset CUDA_HOME and run warpjar toolkit install, which brings its own.";
    }
    return messages.contains("requires separate compilation") ? "\n" + NO_DEVICE_LAUNCH : "";
  }

  private Output run(
      SourceRoots roots,
      Path source,
      String appendix,
      PtxTier tier,
      List<String> defines,
      List<String> arguments) {
    Path file = roots.source().resolve(source);
    requireInert(SourceRoots.slashed(file), "$`\"\\\n", "rename or move it");
    List<String> command = command(List.of("-x", "cu", "-ptx", "-arch=" + tier));
    roots.includesForNvcc().forEach(folder -> command.add("-I\"" + path(folder) + "\""));
    defines.forEach(define -> command.add("-D" + escaped(define)));
    for (String argument : arguments) {
      if (OURS.matcher(argument).matches()) {
        throw new BuildException(
            "Warpjar sets nvcc's %s itself: remove it, and choose targets with tiers and cubins"
                .formatted(argument));
      }
      command.add(argument);
    }
    return Processes.withScratch(
        scratch -> {
          if (appendix.isEmpty()) {
            command.add((source.toString().startsWith("-") ? "./" : "") + source);
          } else {
            String both = "#include \"" + SourceRoots.slashed(source) + "\"\n" + appendix;
            command.add(Files.writeString(scratch.resolve("warpjar-probes.cu"), both).toString());
          }
          Path ptx = scratch.resolve("out.ptx");
          Path rule = scratch.resolve("out.d");
          command.addAll(
              List.of("-o", ptx.toString(), "-MD", "-MT", "ptx", "-MF", rule.toString()));
          Processes.Result result = Processes.run(command, roots.source(), scratch);
          String messages = withFullPaths(result.output(), roots.source());
          if (!result.succeeded() && messages.contains("null character(s) ignored")) {
            throw new BuildException(
                "a source has null characters, as UTF-16 text does: save it as UTF-8\n"
                    + messages.lines().findFirst().orElseThrow());
          } else if (!result.succeeded()) {
            throw new BuildException(
                "nvcc could not compile %s for %s%s:\n%s%s"
                    .formatted(
                        file,
                        tier,
                        arguments.contains("-G") ? " with -G" : "",
                        messages,
                        adviceOn(messages)));
          }
          return new Output(text(ptx), prerequisites(text(rule)), messages);
        });
  }

  private static String text(Path file) throws IOException {
    return new String(Files.readAllBytes(file), UTF_8);
  }

  private static String path(Path path) {
    String text = SourceRoots.slashed(path);
    requireInert(text, "$`\"\\\n", "rename or move it");
    return text;
  }

  /** nvcc splits the value at commas and unescapes it, and then its shell unescapes it again. */
  private static String escaped(String define) {
    requireInert(define, "$`", "define it in a header");
    return define.replace("\\", "\\\\\\\\").replace(",", "\\,").replace("\"", "\\\"");
  }

  /** nvcc hands paths and defines to a shell, within double quotes. */
  private static void requireInert(String text, String active, String remedy) {
    for (int i = 0; i < active.length(); i++) {
      char c = active.charAt(i);
      if (text.indexOf(c) >= 0) {
        throw new BuildException(
            "%s contains the character %s, which nvcc would pass to a shell: %s"
                .formatted(text, c, remedy));
      }
    }
  }

  /** nvcc writes one prerequisite a line, and escapes only spaces. */
  private static List<String> prerequisites(String rule) {
    return rule.substring(rule.indexOf(':') + 1)
        .lines()
        .map(line -> line.replaceFirst("\\\\$", "").strip().replace("\\ ", " "))
        .filter(line -> !line.isEmpty())
        .toList();
  }

  /** Lets an editor or a terminal open the place of a message. */
  private static String withFullPaths(String messages, Path directory) {
    return LOCATION
        .matcher(messages)
        .replaceAll(
            place -> {
              boolean relative = new File(directory.toFile(), place.group(1)).isFile();
              return Matcher.quoteReplacement(
                  relative
                      ? directory.resolve(place.group(1)).normalize() + place.group(2)
                      : place.group());
            });
  }
}
