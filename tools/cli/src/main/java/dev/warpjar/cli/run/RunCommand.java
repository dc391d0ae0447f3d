package dev.warpjar.cli.run;

import static java.util.stream.Collectors.joining;

import dev.warpjar.Device;
import dev.warpjar.DeviceStream;
import dev.warpjar.Kernel;
import dev.warpjar.Launch;
import dev.warpjar.cli.Failure;
import dev.warpjar.fake.FakeBackend;
import dev.warpjar.fake.Finding;
import dev.warpjar.model.DeviceFaultException;
import dev.warpjar.model.DeviceLimit;
import dev.warpjar.model.Dim3;
import dev.warpjar.ptx.syntax.CppNames;
import dev.warpjar.spi.Backend;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** Launches one kernel, and writes its output files only if it succeeds. */
@Command(
    name = "run",
    description = "Run one kernel, on a GPU or on the fake.",
    footerHeading = "%nExample:%n",
    footer = {
      "  warpjar run vectors.cu saxpy --grid 4 --block 256 \\",
      "      i32:1000 f32:2 in:x.bin inout:y.bin:result.bin"
    })
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
public final class RunCommand implements Callable<Integer> {
  @Spec CommandSpec spec;

  @Parameters(
      index = "0",
      paramLabel = "FILE",
      description = "A .ptx file, or a .cu file for nvcc.")
  Path file;

  @Parameters(index = "1", paramLabel = "KERNEL", description = "Its name in PTX or in C++.")
  String kernelName;

  @Parameters(
      index = "2..*",
      paramLabel = "ARG",
      description = {
        "One for each parameter. Files are raw and little-endian.",
        "i32:7           also i8 to u64, f16, f32 and f64",
        "in:PATH         an array from a file",
        "out:BYTES:PATH  an array of zeros, to a file",
        "inout:FROM:TO   an array from one file, to another",
        "map:N:TYPE:SIZES:BOX:SWIZZLE",
        "                a tensor map of argument N"
      })
  List<String> argumentTexts = List.of();

  @Option(
      names = "--grid",
      required = true,
      paramLabel = "X[,Y[,Z]]",
      converter = Extent.class,
      description = "The number of blocks.")
  Dim3 grid;

  @Option(
      names = "--block",
      required = true,
      paramLabel = "X[,Y[,Z]]",
      converter = Extent.class,
      description = "The number of threads in a block.")
  Dim3 block;

  @Option(
      names = "--shared",
      paramLabel = "BYTES",
      description = "Dynamic shared memory for each block.")
  int sharedBytes;

  @Option(
      names = "--cluster",
      paramLabel = "X[,Y[,Z]]",
      converter = Extent.class,
      description = "The number of blocks in a cluster.")
  @Nullable Dim3 cluster;

  @Option(names = "--cooperative", description = "Let the whole grid synchronise.")
  boolean cooperative;

  @Option(
      names = "--stack",
      paramLabel = "BYTES",
      description = "Each thread's stack, for recursion and alloca. Default: 1024.")
  @Nullable Long stackBytes;

  @Option(
      names = "--heap",
      paramLabel = "BYTES",
      description = "The heap of malloc. Default: 8 MiB.")
  @Nullable Long heapBytes;

  @Option(
      names = "--printf",
      paramLabel = "BYTES",
      description = "The buffer of printf. Default: 1 MiB or more.")
  @Nullable Long printfBytes;

  @Mixin BackendOptions backendOptions;
  @Mixin ReportOptions reports;

  @Override
  public Integer call() throws IOException {
    Launch shape = Launch.of(grid, block).withSharedBytes(sharedBytes);
    shape = cluster == null ? shape : shape.withCluster(cluster);
    Arguments arguments = new Arguments(argumentTexts);
    OutputFiles outputs =
        new OutputFiles(
            Stream.concat(arguments.outputPaths().stream(), reports.paths().stream()).toList());
    KernelFile source = KernelFile.read(file);
    Backend backend =
        backendOptions.backend(spec.commandLine().getOut(), !reports.paths().isEmpty());

    Device device = Device.open(backend);
    boolean abandoned = false;
    try (var _ = new LimitWarnings(spec.commandLine().getErr())) {
      setLimit(device, DeviceLimit.STACK_BYTES, stackBytes);
      setLimit(device, DeviceLimit.MALLOC_HEAP_BYTES, heapBytes);
      setLimit(device, DeviceLimit.PRINTF_BYTES, printfBytes);
      Kernel kernel = source.load(kernelName, device);
      List<Object> values = arguments.values(kernel.signature(), device);
      kernel.launch(cooperative ? shape.cooperative() : shape, values.toArray());
      // The fake stops a kernel itself, and says where it was.
      Optional<Duration> limit =
          backendOptions.timeout().filter(_ -> !(backend instanceof FakeBackend));
      abandoned = !finishes(device.defaultStream(), limit);
      if (abandoned) {
        throw Failure.failed(
            CppNames.of(kernel.signature().name())
                + " did not finish in time. Look for an endless loop, or raise --timeout.");
      }
      OutputArrays.on(device).check(arguments.outputArrays(values));
      failOnFindings(backend);
      outputs.write(arguments.outputArrays(values), reports.texts(backend, file));
      return 0;
    } catch (DeviceFaultException e) {
      failOnFindings(backend);
      throw e;
    } finally {
      if (!abandoned) { // Closing would wait. Only the end of the process stops a GPU's kernel.
        device.close();
      }
    }
  }

  private static void setLimit(Device device, DeviceLimit limit, @Nullable Long bytes) {
    if (bytes != null) {
      device.setLimit(limit, bytes);
    }
  }

  private static boolean finishes(DeviceStream stream, Optional<Duration> limit) {
    if (limit.isPresent()) {
      return stream.synchronize(limit.get());
    }
    stream.synchronize();
    return true;
  }

  private static void failOnFindings(Backend backend) {
    List<Finding> findings = backend instanceof FakeBackend fake ? fake.findings() : List.of();
    if (!findings.isEmpty()) {
      throw Failure.failed(
          findings.stream()
              .map(Finding::message)
              .collect(joining("\n", "The kernel failed, so no file was written.\n", "")));
    }
  }
}
