package dev.warpjar.tck.bench;

import dev.warpjar.ptx.KernelSignature;
import dev.warpjar.spi.Driver;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** A module that was loaded without the api. */
public final class RawModule {
  private final DriverBench bench;
  private final List<KernelSignature> signatures;
  private final long handle;
  private final Map<String, RawKernel> kernels = new ConcurrentHashMap<>();

  RawModule(DriverBench bench, List<KernelSignature> signatures, long handle) {
    this.bench = bench;
    this.signatures = signatures;
    this.handle = handle;
  }

  public long handle() {
    return handle;
  }

  public RawKernel kernel(String name) {
    return kernels.computeIfAbsent(
        name,
        _ ->
            new RawKernel(
                bench,
                signatures.stream()
                    .filter(each -> each.name().equals(name))
                    .findAny()
                    .orElseThrow(),
                bench.driver.function(bench.context, handle, name)));
  }

  public Driver.Variable variable(String name) {
    return bench.driver.variable(bench.context, handle, name);
  }
}
