package dev.warpjar.compiler.toolkit;

import dev.warpjar.compiler.model.BuildException;
import dev.warpjar.ptx.CudaVersion;
import dev.warpjar.ptx.PtxTier;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** NVIDIA's assembler, as a function from PTX and a target to a cubin. */
public final class Ptxas {
  private static final Pattern RELEASE = Pattern.compile("release (\\d+)\\.(\\d+)");
  private static final Pattern PLAIN_TARGET = Pattern.compile("'(sm_\\d+)'");
  private static final Pattern FORWARDED =
      Pattern.compile("(-Xptxas|--ptxas-options|--?maxrregcount)(?:=(.*))?");

  /** A cubin, and what ptxas said about its kernels. */
  @SuppressWarnings("ArrayRecordComponent")
  public record Output(byte[] cubin, String log) {}

  private final Path program;
  private @Nullable String version;
  private @Nullable List<PtxTier> targets;

  Ptxas(Path program) {
    this.program = program;
  }

  public synchronized String versionText() {
    if (version == null) {
      version = Processes.ask(program, "--version");
    }
    return version;
  }

  public CudaVersion release() {
    Matcher release = RELEASE.matcher(versionText());
    if (!release.find()) {
      throw new BuildException(
          program + " --version names no release: point CUDA_HOME at a CUDA toolkit");
    }
    return new CudaVersion(Integer.parseInt(release.group(1)), Integer.parseInt(release.group(2)));
  }

  /** Returns a plain tier for each kind of GPU that this toolkit knows, lowest first. */
  public synchronized List<PtxTier> targets() {
    if (targets == null) {
      targets =
          PLAIN_TARGET
              .matcher(Processes.ask(program, "--help"))
              .results()
              .map(name -> PtxTier.parse(name.group(1)))
              .distinct()
              .sorted()
              .toList();
    }
    return targets;
  }

  /** Picks from nvcc's arguments those that nvcc would hand on to ptxas. */
  public static List<String> optionsFrom(List<String> nvccArgs) {
    List<String> options = new ArrayList<>();
    for (var rest = nvccArgs.iterator(); rest.hasNext(); ) {
      String argument = rest.next();
      Matcher forwarded = FORWARDED.matcher(argument);
      if (forwarded.matches() && (forwarded.group(2) != null || rest.hasNext())) {
        String value = forwarded.group(2) != null ? forwarded.group(2) : rest.next();
        boolean registers = forwarded.group(1).endsWith("maxrregcount");
        options.addAll(
            registers ? List.of("-maxrregcount=" + value) : List.of(value.split("[, ]+", -1)));
      } else if (argument.matches("-lineinfo|--generate-line-info")) {
        options.add("-lineinfo");
      } else if (argument.matches("-G|--device-debug")) {
        options.add("-g");
      } else if (argument.matches("--?fmad=.*")) {
        options.add(argument);
      }
    }
    return options;
  }

  /** Assembles. {@code what} names the PTX in messages. */
  public Output assemble(String what, byte[] ptx, PtxTier target, List<String> options) {
    return Processes.withScratch(
        scratch -> {
          Files.write(scratch.resolve("area.ptx"), ptx);
          List<String> command = new ArrayList<>(List.of(program.toString(), "-arch=" + target));
          command.addAll(options);
          command.addAll(List.of("-v", "area.ptx", "-o", "area.cubin"));
          Processes.Result result = Processes.run(command, scratch, scratch);
          if (!result.succeeded()) {
            throw new BuildException(
                "ptxas could not assemble %s for %s. If it needs a newer GPU, set the area's tiers.\n%s"
                    .formatted(what, target, result.output().replace("area.ptx", what)));
          }
          return new Output(Files.readAllBytes(scratch.resolve("area.cubin")), result.output());
        });
  }
}
