package dev.warpjar.runtime.launch;

import dev.warpjar.area.ModuleRequest;
import dev.warpjar.model.DriverCodes;
import dev.warpjar.model.DriverException;
import dev.warpjar.ptx.KernelSignature;
import dev.warpjar.ptx.syntax.CppNames;
import dev.warpjar.ptx.syntax.PtxModule;
import dev.warpjar.runtime.memory.Region;
import dev.warpjar.runtime.memory.TrackedResource;
import dev.warpjar.runtime.stream.Streams;
import dev.warpjar.spi.Driver;
import dev.warpjar.spi.toolkit.LongCalls;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** One of the driver's modules. Its monitor is held around every call on it but a launch. */
public final class LoadedModule extends TrackedResource {
  private static final int NAMES_IN_MESSAGE = 20;

  private final ModuleRequest<?> request;
  private final long handle;
  private final Object monitor = new Object();
  private final Map<String, KernelSignature> signatures = new LinkedHashMap<>();
  private final Map<String, LoadedKernel> kernels = new HashMap<>();

  LoadedModule(
      Streams streams, ModuleRequest<?> request, List<KernelSignature> declared, long handle) {
    super(streams);
    this.request = request;
    this.handle = handle;
    declared.forEach(signature -> signatures.put(signature.name(), signature));
  }

  public ModuleRequest<?> request() {
    return request;
  }

  public LoadedKernel kernel(String name) {
    List<String> symbols = CppNames.find(name, signatures.keySet());
    if (symbols.size() != 1) {
      throw unknownKernel(name, symbols);
    }
    KernelSignature signature = Objects.requireNonNull(signatures.get(symbols.getFirst()));
    return call(() -> kernels.computeIfAbsent(signature.name(), _ -> lookUp(signature)));
  }

  private LoadedKernel lookUp(KernelSignature signature) {
    try {
      // The driver loads a kernel's code lazily, here.
      long function =
          LongCalls.get(() -> context.driver.function(context.handle, handle, signature.name()));
      return new LoadedKernel(this, signature, function);
    } catch (DriverException e) {
      throw ifNotFound(
          e,
          "%s declares the kernel %s, but its code lacks it. Export every kernel from every variant."
              .formatted(request, CppNames.of(signature.name())));
    }
  }

  /** Returns a variable's memory. Any of the module's kernels may use it, so their uses are its. */
  public Region variable(String name) {
    String missing =
        "%s has no __device__ or __constant__ variable '%s'. Give its name as the PTX spells it."
            .formatted(request, name);
    if (name.indexOf('\0') >= 0) {
      throw new IllegalArgumentException(missing);
    }
    try {
      Driver.Variable found =
          call(() -> LongCalls.get(() -> context.driver.variable(context.handle, handle, name)));
      return new Region(this, found.address(), found.bytes());
    } catch (DriverException e) {
      throw ifNotFound(e, missing);
    }
  }

  /**
   * Lists the {@code __device__} variables. Constants are left out, since no kernel writes them.
   */
  public List<Region> variables() {
    String ptx = request.area().ptx().embedded(request.tier()).orElseThrow().text();
    List<Region> found = new ArrayList<>();
    for (var declared : PtxModule.parse(ptx).variables()) {
      if (declared.space().equals("global") && !declared.name().startsWith("$")) {
        try {
          found.add(variable(declared.name()));
        } catch (IllegalArgumentException _) {
          // ptxas has dropped it, so no kernel uses it.
        }
      }
    }
    return found;
  }

  private static RuntimeException ifNotFound(DriverException e, String message) {
    return e.code() == DriverCodes.NOT_FOUND ? new IllegalArgumentException(message, e) : e;
  }

  private IllegalArgumentException unknownKernel(String name, List<String> namesakes) {
    List<String> choices = CppNames.distinct(namesakes.isEmpty() ? signatures.keySet() : namesakes);
    String known = choices.stream().limit(NAMES_IN_MESSAGE).collect(Collectors.joining(", "));
    return new IllegalArgumentException(
        "Area %s has %s '%s'. %s"
            .formatted(
                request.area().name(),
                namesakes.isEmpty() ? "no kernel" : "several kernels called",
                name,
                signatures.isEmpty()
                    ? "It has none: declare one __global__."
                    : "Choose from: " + known + (choices.size() > NAMES_IN_MESSAGE ? "…" : ".")));
  }

  <T> T call(Supplier<T> calls) {
    return context.call(
        () -> {
          synchronized (monitor) {
            if (isClosedItself()) {
              throw closedError();
            }
            return calls.get();
          }
        });
  }

  public IllegalStateException closedError() {
    return new IllegalStateException(
        "The module of area " + request.area().name() + " is closed. Load it again.");
  }

  @Override
  protected void destroy() {
    synchronized (monitor) {
      context.driver.unloadModule(context.handle, handle);
    }
  }
}
