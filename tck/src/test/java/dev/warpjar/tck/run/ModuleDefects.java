package dev.warpjar.tck.run;

import static dev.warpjar.model.DriverCodes.INVALID_PTX;
import static dev.warpjar.model.DriverCodes.INVALID_VALUE;
import static dev.warpjar.model.DriverCodes.NOT_FOUND;
import static dev.warpjar.model.FunctionAttribute.LOCAL_SIZE_BYTES;
import static dev.warpjar.model.FunctionAttribute.MAX_THREADS_PER_BLOCK;
import static dev.warpjar.model.FunctionAttribute.PREFERRED_SHARED_MEMORY_CARVEOUT;
import static dev.warpjar.model.FunctionAttribute.PTX_VERSION;
import static dev.warpjar.model.FunctionAttribute.REQUIRED_CLUSTER_DEPTH;
import static dev.warpjar.model.FunctionAttribute.REQUIRED_CLUSTER_HEIGHT;
import static dev.warpjar.model.FunctionAttribute.SHARED_SIZE_BYTES;
import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.warpjar.model.DriverException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Defects for sections 3 and 4. */
final class ModuleDefects {
  static final List<Defect> ALL =
      List.of(
          new Defect(
              "3.1",
              "caches functions by name alone",
              "expected: <2> but was: <1>",
              b -> {
                Map<Object, Object> cache = new HashMap<>();
                b.on(
                    "function",
                    call -> cache.computeIfAbsent(call.argument(2), _ -> call.proceed()));
              }),
          new Defect(
              "3.2",
              "declares cubins and cannot load them",
              "cuModuleLoad",
              b -> b.on("acceptsCubins", _ -> true)),
          new Defect(
              "3.3",
              "drops the JIT log",
              "%undeclared",
              b ->
                  b.onRefusal(
                      INVALID_PTX,
                      e -> {
                        throw new DriverException(e.code(), e.call(), "");
                      })),
          new Defect(
              "3.4",
              "ignores the ISA's version",
              "nothing was thrown",
              b -> rewritesPtx(b, "99.0", "7.0")),
          new Defect(
              "3.5",
              "ignores the target",
              "nothing was thrown",
              b -> rewritesPtx(b, "sm_100a", "sm_75")),
          new Defect(
              "3.6",
              "gives zero for an unknown name",
              "nothing was thrown",
              b -> b.onRefusal(NOT_FOUND, _ -> 0L)),
          new Defect(
              "3.7",
              "leaves variables at zero",
              "expected: <1> but was: <0>",
              b -> rewritesPtx(b, "(steps\\[16]) = \\{[^}]*}", "$1")),
          new Defect(
              "3.8",
              "loads equal images once",
              "expected: <7> but was: <8>",
              b -> {
                Map<Integer, Object> cache = new HashMap<>();
                b.ignores("unloadModule")
                    .on(
                        "loadModule",
                        call ->
                            cache.computeIfAbsent(
                                Arrays.hashCode((byte[]) call.argument(1)), _ -> call.proceed()));
              }),
          new Defect(
              "4.1",
              "gives the device's limit as the kernel's",
              "<128>",
              b -> b.answers("functionAttribute", 2, MAX_THREADS_PER_BLOCK, 1024)),
          new Defect(
              "4.2",
              "counts no shared memory",
              "<1024>",
              b -> b.answers("functionAttribute", 2, SHARED_SIZE_BYTES, 0)),
          new Defect(
              "4.3",
              "counts no local memory",
              "LOCAL_SIZE_BYTES",
              b -> b.answers("functionAttribute", 2, LOCAL_SIZE_BYTES, 0)),
          new Defect(
              "4.4",
              "gives the ISA's version as PTX_VERSION",
              "<70>",
              b -> b.answers("functionAttribute", 2, PTX_VERSION, 70)),
          new Defect(
              "4.5",
              "hides the refusal of a limit",
              "nothing was thrown",
              b -> b.onRefusal(INVALID_VALUE, _ -> null)),
          new Defect(
              "4.6",
              "forgets the carve-out",
              "<50>",
              b -> b.answers("functionAttribute", 2, PREFERRED_SHARED_MEMORY_CARVEOUT, -1)),
          new Defect(
              "4.7",
              "sets a cluster's height for its depth",
              "REQUIRED_CLUSTER",
              b ->
                  b.on(
                      "setFunctionAttribute",
                      call ->
                          (call.argument(2) == REQUIRED_CLUSTER_DEPTH
                                  ? call.with(2, REQUIRED_CLUSTER_HEIGHT)
                                  : call)
                              .proceed())),
          new Defect(
              "4.8",
              "leaves shared memory out of occupancy",
              "40,000",
              b -> b.on("residentBlocks", call -> call.with(3, 0).proceed())));

  private ModuleDefects() {}

  private static void rewritesPtx(BrokenBackend backend, String pattern, String replacement) {
    backend.on(
        "loadModule",
        call -> {
          String text = new String((byte[]) call.argument(1), US_ASCII);
          return call.with(1, text.replaceAll(pattern, replacement).getBytes(US_ASCII)).proceed();
        });
  }
}
