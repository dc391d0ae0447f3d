package dev.warpjar.compiler.toolkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.warpjar.compiler.model.BuildException;
import dev.warpjar.ptx.CudaVersion;
import dev.warpjar.ptx.PtxTier;
import dev.warpjar.ptx.syntax.CppNames;
import dev.warpjar.ptx.syntax.PtxFunction;
import dev.warpjar.ptx.syntax.PtxModule;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** NVIDIA's assembler, as a function from PTX and a target to a cubin. */
public final class Ptxas {
  private static final Pattern RELEASE = Pattern.compile("release (\\d+)\\.(\\d+)");
  private static final Pattern PLAIN_TARGET = Pattern.compile("'(sm_\\d+)'");
  private static final Pattern UNRESOLVED = Pattern.compile("Unresolved extern function '([^']+)'");
  private static final Set<String> SYSTEM_CALLS =
      Set.of("vprintf", "malloc", "free", "__assertfail");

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

  /**
   * Fails if the PTX calls a function that neither it nor the driver defines. ptxas knows the
   * driver's.
   */
  public void requireSelfContained(String what, String ptx, PtxModule module) {
    Set<String> defined =
        module.functions().stream()
            .filter(PtxFunction::isDefined)
            .map(PtxFunction::name)
            .collect(Collectors.toSet());
    if (module.functions().stream()
        .map(PtxFunction::name)
        .anyMatch(
            name ->
                !defined.contains(name)
                    && !module.aliases().containsKey(name)
                    && !SYSTEM_CALLS.contains(name))) {
      var _ = assemble(what, ptx.getBytes(UTF_8), module.target(), List.of());
    }
  }

  private static String explain(String what, PtxTier target, String log) {
    Matcher unresolved = UNRESOLVED.matcher(log);
    if (!unresolved.find()) {
      return "ptxas could not assemble %s for %s. If it needs a newer GPU, set the area's tiers.\n%s"
          .formatted(what, target, log.replace("area.ptx", what));
    }
    return unresolved.group(1).startsWith("__cudaCDP")
        ? what + " launches from the device, or calls its runtime. " + Nvcc.NO_DEVICE_LAUNCH
        : "%s calls %s, which it does not define. Areas are not linked: share the function through a header"
            .formatted(what, CppNames.of(unresolved.group(1)));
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
            throw new BuildException(explain(what, target, result.output()));
          }
          return new Output(Files.readAllBytes(scratch.resolve("area.cubin")), result.output());
        });
  }
}
