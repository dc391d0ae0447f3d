package dev.warpjar.backend.fake.driver;

import dev.warpjar.backend.fake.effect.SystemCalls;
import dev.warpjar.backend.fake.link.ModuleImage;
import dev.warpjar.backend.fake.memory.Allocation;
import dev.warpjar.backend.fake.memory.HeapBudget;
import dev.warpjar.backend.fake.program.InvalidPtx;
import dev.warpjar.fake.DeviceProfile;
import dev.warpjar.model.DriverCodes;
import dev.warpjar.model.DriverException;
import dev.warpjar.ptx.CudaVersion;
import dev.warpjar.ptx.PtxSyntaxException;
import dev.warpjar.ptx.manifest.AreaUsage;
import dev.warpjar.ptx.report.SourceMap;
import dev.warpjar.ptx.report.Tally;
import dev.warpjar.ptx.syntax.CppNames;
import dev.warpjar.ptx.syntax.PtxModule;
import dev.warpjar.ptx.syntax.Variable;
import dev.warpjar.spi.DeviceAttribute;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** A loaded module. It refuses what a driver would, with the same code. */
final class FakeModule {
  static final String LOAD = "cuModuleLoadDataEx";

  final FakeDevice device;
  final ModuleImage image;

  /** The handles of the kernels that have been asked for. */
  final Map<String, Long> kernels = new ConcurrentHashMap<>();

  /** What ptxas has told of its cubin for this GPU. It is set before any kernel is asked for. */
  volatile AreaUsage usage = AreaUsage.NONE;

  /** Null unless launches are counted. */
  final @Nullable SourceMap sources;

  private FakeModule(FakeDevice device, ModuleImage image, @Nullable SourceMap sources) {
    this.sources = sources;
    this.device = device;
    this.image = image;
  }

  static FakeModule load(FakeDevice device, byte[] bytes, CudaVersion driver) {
    String text = new String(bytes, StandardCharsets.UTF_8);
    if (text.startsWith("\177ELF")) {
      throw new DriverException(
          DriverCodes.INVALID_IMAGE, LOAD, "the fake device runs no cubins: give it the PTX");
    }
    try {
      PtxModule ptx = PtxModule.parse(text);
      checkTarget(ptx, device.machine.profile(), driver);
      List<Tally> tallies = device.machine.settings().tallies();
      SourceMap sources = tallies.isEmpty() ? null : new SourceMap(ptx, text.hashCode());
      FakeModule module =
          new FakeModule(device, new ModuleImage(ptx, SystemCalls.names()), sources);
      if (sources != null) {
        tallies.forEach(sources::declareIn);
      }
      module.placeVariables();
      return module;
    } catch (PtxSyntaxException | InvalidPtx e) {
      throw new DriverException(DriverCodes.INVALID_PTX, LOAD, String.valueOf(e.getMessage()));
    } catch (HeapBudget.Exhausted e) {
      throw new DriverException(DriverCodes.OUT_OF_MEMORY, LOAD, "the JVM's heap is full");
    }
  }

  private static void checkTarget(PtxModule ptx, DeviceProfile profile, CudaVersion driver) {
    if (ptx.isa().introducedIn().compareTo(driver) > 0) {
      throw new DriverException(
          DriverCodes.UNSUPPORTED_PTX_VERSION,
          LOAD,
          "PTX .version %s needs a driver for CUDA %s, and this one is for %s"
              .formatted(ptx.isa(), ptx.isa().introducedIn(), driver));
    }
    if (!ptx.target().runsOn(profile.capability())) {
      throw new DriverException(
          DriverCodes.INVALID_PTX,
          LOAD,
          "PTX for .target %s does not run on capability %s"
              .formatted(ptx.target(), profile.capability()));
    }
  }

  private void placeVariables() {
    try {
      image.placeVariables(this::allocate);
      int limit = device.machine.profile().attribute(DeviceAttribute.TOTAL_CONSTANT_MEMORY);
      if (constantBytes() > limit) {
        throw new InvalidPtx(
            1,
            "the module has %d bytes of constants, and the limit is %d: use global memory"
                .formatted(constantBytes(), limit));
      }
    } catch (RuntimeException e) {
      unload();
      throw e;
    }
  }

  private Allocation allocate(Variable variable) {
    var origin =
        variable.space().equals("const") ? Allocation.Origin.CONSTANT : Allocation.Origin.VARIABLE;
    return device.allocate(variable.sizeBytes(), origin, CppNames.of(variable.name()), LOAD);
  }

  long constantBytes() {
    return image.allocations().stream()
        .filter(allocation -> allocation.origin == Allocation.Origin.CONSTANT)
        .mapToLong(allocation -> allocation.size)
        .sum();
  }

  void unload() {
    image.allocations().forEach(device::free);
  }
}
