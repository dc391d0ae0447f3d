package dev.warpjar.cli.run;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.warpjar.Device;
import dev.warpjar.Kernel;
import dev.warpjar.area.KernelArea;
import dev.warpjar.area.StoredArea;
import dev.warpjar.cli.Failure;
import dev.warpjar.compiler.command.SingleFile;
import dev.warpjar.compiler.model.BuildException;
import dev.warpjar.fake.FakeBackend;
import dev.warpjar.model.DriverException;
import dev.warpjar.model.WarpjarException;
import dev.warpjar.ptx.KernelSignature;
import dev.warpjar.ptx.PtxSyntaxException;
import dev.warpjar.ptx.syntax.CppNames;
import dev.warpjar.ptx.syntax.PtxModule;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The FILE of a run: PTX, or CUDA C++ that is compiled for the device. */
final class KernelFile {
  private final Path path;
  private final String text;

  private KernelFile(Path path, String text) {
    this.path = path;
    this.text = text;
  }

  static KernelFile read(Path path) throws IOException {
    return new KernelFile(path, new String(InputFiles.read(path, PtxModule.MAX_CHARACTERS), UTF_8));
  }

  Kernel load(String kernelName, Device device) {
    try {
      boolean cuda = path.toString().matches("(?is).*\\.cu");
      String name = String.valueOf(path.getFileName());
      KernelArea area = cuda ? compiled(name, device) : KernelArea.ofPtx(name, text);
      String symbol =
          symbolOf(kernelName, area.kernels().stream().map(KernelSignature::name).toList());
      return device.load(area).kernel(symbol);
    } catch (PtxSyntaxException e) {
      throw Failure.badInput(path + ": " + e.getMessage());
    } catch (DriverException e) {
      throw e;
    } catch (BuildException | WarpjarException e) {
      throw Failure.badInput(String.valueOf(e.getMessage())); // No variant runs on this device.
    }
  }

  private KernelArea compiled(String name, Device device) {
    // A GPU's driver assembles the PTX itself. The fake needs what ptxas says of it.
    Map<String, byte[]> files =
        SingleFile.compile(
            path, device.caps().capability(), device.backend() instanceof FakeBackend);
    return new StoredArea(name) {
      @Override
      protected @Nullable InputStream open(String file) {
        byte[] content = files.get(file);
        return content == null ? null : new ByteArrayInputStream(content);
      }
    };
  }

  private String symbolOf(String name, List<String> symbols) {
    List<String> matches = CppNames.find(name, symbols);
    if (matches.size() == 1) {
      return matches.getFirst();
    }
    if (symbols.isEmpty()) {
      throw Failure.badInput(path + " has no kernels. Define a __global__ function in it.");
    }
    throw Failure.badInput(
        "%s has %s '%s'. Name one of these: %s"
            .formatted(
                path,
                matches.isEmpty() ? "no kernel" : "several kernels called",
                name,
                String.join(", ", CppNames.distinct(matches.isEmpty() ? symbols : matches))));
  }
}
