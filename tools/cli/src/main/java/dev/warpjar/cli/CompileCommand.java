package dev.warpjar.cli;

import dev.warpjar.compiler.KernelBuild;
import dev.warpjar.compiler.PtxOutput;
import dev.warpjar.compiler.model.BuildException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "compile",
    description = "Compile a folder of kernels into Java sources and their resources.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class CompileCommand implements Callable<Integer> {
  @Spec private CommandSpec spec;

  @Parameters(paramLabel = "SOURCE_DIR", description = "Holds .cu and NAME.sm_80.ptx files.")
  private Path source;

  @Option(names = "--out", required = true, paramLabel = "DIR", description = "Gets the sources.")
  private Path out;

  @Option(
      names = "--package",
      required = true,
      paramLabel = "NAME",
      description = "The package of the classes.")
  private String packageName;

  @Option(names = "--resources", paramLabel = "DIR", description = "Default: the --out folder.")
  private @Nullable Path resources;

  @Option(names = "--work", paramLabel = "DIR", description = "The cache. Default: OUT/.warpjar.")
  private @Nullable Path work;

  @Mixin private CompileOptions options;

  @Option(names = "--lock", description = "First write the lock, from which builds need no nvcc.")
  private boolean lock;

  @Option(names = "--no-lock-cubins", description = "Leave the cubins out of the lock.")
  private boolean noLockCubins;

  @Option(names = "--check", description = "Only check the lock. Needs no toolkit.")
  private boolean check;

  @Option(
      names = "--ptx-class",
      paramLabel = "NAME",
      description = "Write only this class, with each PTX file as a string constant.")
  private @Nullable String ptxClass;

  @Override
  public Integer call() {
    if (!Files.isDirectory(source)) {
      throw Failure.badInput(source + " is not a folder. Give the folder of the .cu files.");
    }
    if (lock && check) {
      throw Failure.badInput("--lock writes the lock and --check only reads it. Give one.");
    }
    KernelBuild build =
        KernelBuild.of(source, Objects.requireNonNullElse(work, out.resolve(".warpjar")))
            .projectDirectory(Path.of("").toAbsolutePath())
            .log(new ConsoleLog(spec.commandLine().getOut(), spec.commandLine().getErr()));
    try {
      options.applyTo(build);
      if (check) {
        check(build);
      } else if (generate(build).files().isEmpty()) {
        throw Failure.badInput(
            source + " has no .cu or .ptx file to compile. Check the path and the patterns.");
      }
    } catch (BuildException e) {
      throw Failure.badInput(String.valueOf(e.getMessage()));
    }
    return 0;
  }

  private static void check(KernelBuild build) {
    try {
      build.check();
    } catch (BuildException e) {
      throw Failure.failed(String.valueOf(e.getMessage()));
    }
  }

  private PtxOutput generate(KernelBuild build) {
    if (lock) {
      build.lockCubins(!noLockCubins).lock();
    }
    if (ptxClass == null) {
      return build.compile(packageName, out, Objects.requireNonNullElse(resources, out));
    }
    PtxOutput ptx = build.compilePtx(packageName);
    ptx.write(out.resolve(packageName.replace('.', '/')).resolve(ptxClass + ".java"));
    return ptx;
  }
}
