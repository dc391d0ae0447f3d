package dev.warpjar.tck.run;

import static dev.warpjar.model.DriverCodes.COOPERATIVE_LAUNCH_TOO_LARGE;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import dev.warpjar.model.Dim3;
import dev.warpjar.spi.KernelLaunch;
import dev.warpjar.tck.bench.Interceptor.Call;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/** Defects for sections 5 and 6. */
final class LaunchDefects {
  static final List<Defect> ALL =
      List.of(
          new Defect(
              "5.1",
              "passes half of a short",
              "index [2]",
              b ->
                  b.launches(
                      launch ->
                          launch.editing(
                              p -> p.sizeBytes() == 2,
                              value -> value.set(JAVA_BYTE, 1, (byte) 0)))),
          new Defect(
              "5.2",
              "passes floats by value, which loses a NaN's bits",
              "index [0]",
              b ->
                  b.launches(
                      launch ->
                          launch.editing(
                              p -> p.sizeBytes() == 4,
                              value ->
                                  value.set(
                                      JAVA_INT,
                                      0,
                                      Float.floatToIntBits(value.get(JAVA_FLOAT, 0)))))),
          new Defect(
              "5.3",
              "packs a struct",
              "index [2]",
              b ->
                  b.launches(
                      launch ->
                          launch.editing(
                              p -> p.sizeBytes() > 8,
                              value -> value.asSlice(1).copyFrom(value.asSlice(8))))),
          new Defect(
              "5.4",
              "aligns arguments to 16 bytes at most",
              "index [1]",
              b ->
                  b.launches(
                      launch ->
                          launch.editing(
                              p -> p.alignmentBytes() > 16,
                              value -> value.copyFrom(value.asSlice(48))))),
          new Defect(
              "5.5",
              "passes 4 KiB at most",
              "<1025>",
              b ->
                  b.launches(
                      launch ->
                          launch.editing(
                              p -> p.sizeBytes() > 4096,
                              value -> value.asSlice(4096).fill((byte) 0)))),
          new Defect(
              "5.6",
              "reads arguments when the kernel runs",
              "but was: <9>",
              b -> defersLaunches(b, UnaryOperator.identity())),
          new Defect(
              "6.1",
              "swaps a grid's y and z",
              "array contents differ",
              b ->
                  b.launches(
                      launch ->
                          launch.withGrid(
                              new Dim3(launch.grid().x(), launch.grid().z(), launch.grid().y())))),
          new Defect(
              "6.2",
              "keeps 16 bits of a grid",
              "<65537>",
              b -> b.launches(launch -> launch.withGrid(Dim3.of(launch.grid().x() & 0xFFFF)))),
          new Defect(
              "6.3",
              "trims a block to the limit",
              "nothing was thrown",
              b ->
                  b.launches(
                      launch -> launch.withBlock(Dim3.of(Math.min(launch.block().x(), 1024))))),
          new Defect(
              "6.4",
              "drops a block's z",
              "nothing was thrown",
              b ->
                  b.launches(
                      launch -> launch.withBlock(Dim3.of(launch.block().x(), launch.block().y())))),
          new Defect(
              "6.5",
              "drops dynamic shared memory",
              "<1000>",
              b -> b.launches(launch -> launch.withSharedBytes(0))),
          new Defect(
              "6.6",
              "never raises the shared limit",
              "cuLaunchKernel",
              b -> b.ignores("setFunctionAttribute")),
          new Defect(
              "6.7",
              "launches a cooperative grid plainly",
              "CUDA_ERROR",
              LaunchDefects::launchesPlainly),
          new Defect(
              "6.8",
              "does not check residency",
              "nothing was thrown",
              b -> b.onRefusal(COOPERATIVE_LAUNCH_TOO_LARGE, _ -> null)),
          new Defect(
              "6.13",
              "drops a cluster's size",
              "expected: <20> but was: <10>",
              LaunchDefects::ignoresClusters),
          new Defect(
              "6.14",
              "does not check a cluster's size",
              "nothing was thrown",
              LaunchDefects::ignoresClusters));

  private LaunchDefects() {}

  private static void launchesPlainly(BrokenBackend backend) {
    backend.on(
        "launchCooperative",
        call -> {
          backend.real.launch(
              call.number(0), call.number(1), call.number(2), (KernelLaunch) call.argument(3));
          return null;
        });
  }

  /** Keeps launches back until the next call of another kind. */
  static void defersLaunches(BrokenBackend backend, UnaryOperator<List<Call>> order) {
    List<Call> deferred = new ArrayList<>();
    backend
        .on("launch", deferred::add)
        .onEveryCall(
            call -> {
              order.apply(deferred).forEach(Call::proceed);
              deferred.clear();
              return call.proceed();
            });
  }

  private static void ignoresClusters(BrokenBackend backend) {
    backend.on("launchInClusters", call -> call.with(4, Dim3.of(1)).proceed());
  }
}
