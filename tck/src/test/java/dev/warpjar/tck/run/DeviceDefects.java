package dev.warpjar.tck.run;

import dev.warpjar.ptx.CudaVersion;
import dev.warpjar.spi.DeviceAttribute;
import dev.warpjar.spi.Probe;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;

/** Defects for sections 1 and 2. */
final class DeviceDefects {
  static final List<Defect> ALL =
      List.of(
          Defect.mutant(
              "2.16",
              "ContextLimits.setLimit: PRINTF_BYTES taken for MALLOC_HEAP_BYTES",
              "PRINTF_BYTES"),
          Defect.mutant("2.17", "ContextLimits.setLimit: skipped", "that malloc gave"),
          new Defect("1.1", "has a name with a space", "My GPU", b -> b.name = "My GPU"),
          new Defect(
              "1.2",
              "can be probed only once",
              "Missing",
              b -> b.probes = _ -> new Probe.Missing("already initialised", "restart")),
          new Defect(
              "1.3",
              "gives the driver's build as its version",
              "580",
              b -> b.on("version", _ -> new CudaVersion(580, 65))),
          new Defect(
              "1.4",
              "throws for a feature that it does not know",
              "never heard",
              b ->
                  b.on(
                      "feature",
                      call ->
                          call.proceed() instanceof Optional<?> found
                              ? Optional.of(
                                  found.orElseThrow(() -> new AssertionError("never heard of it")))
                              : null)),
          new Defect(
              "2.1",
              "leaves a name's zero padding on",
              "the name",
              b -> b.on("deviceName", call -> call.proceed() + "\0\0")),
          new Defect(
              "2.1",
              "gives all devices one UUID",
              "another device's",
              b -> b.on("deviceUuid", call -> call.with(0, 0).proceed())),
          new Defect(
              "2.2",
              "ignores the ordinal",
              "nothing was thrown",
              b -> b.on("deviceName", call -> call.with(0, 0).proceed())),
          new Defect(
              "2.3",
              "gives shared memory in KiB",
              "is 48,",
              b ->
                  b.answers("deviceAttribute", 1, DeviceAttribute.MAX_SHARED_MEMORY_PER_BLOCK, 48)),
          new Defect(
              "2.4",
              "claims warps of 64",
              "<64>",
              b -> b.answers("deviceAttribute", 1, DeviceAttribute.WARP_SIZE, 64)),
          new Defect(
              "2.5",
              "gives total memory as free",
              "free memory",
              b -> b.on("freeMemoryBytes", _ -> b.real.deviceMemoryBytes(0))),
          new Defect(
              "2.6",
              "gives each holder another context",
              "retained again",
              b -> {
                AtomicInteger holders = new AtomicInteger();
                b.on("retainContext", call -> (long) call.proceed() + holders.getAndIncrement());
              }));

  private DeviceDefects() {}
}
