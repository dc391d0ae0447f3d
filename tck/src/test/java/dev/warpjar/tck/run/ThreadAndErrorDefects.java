package dev.warpjar.tck.run;

import static dev.warpjar.model.DriverCodes.ASSERT;
import static dev.warpjar.model.DriverCodes.ILLEGAL_ADDRESS;
import static dev.warpjar.model.DriverCodes.INVALID_VALUE;
import static dev.warpjar.model.DriverCodes.LAUNCH_FAILED;
import static dev.warpjar.model.DriverCodes.MISALIGNED_ADDRESS;
import static dev.warpjar.model.DriverCodes.NOT_FOUND;
import static dev.warpjar.model.DriverCodes.OUT_OF_MEMORY;

import dev.warpjar.model.DeviceOutOfMemoryException;
import dev.warpjar.model.DriverException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;

/** Defects for sections 10 to 12. */
final class ThreadAndErrorDefects {
  private static final int INVALID_CONTEXT = 201;

  static final List<Defect> ALL =
      List.of(
          new Defect(
              "10.1",
              "binds the context only when it is retained",
              "INVALID_CONTEXT",
              b -> {
                Set<Thread> bound = ConcurrentHashMap.newKeySet();
                b.on(
                    "retainContext",
                    call -> {
                      bound.add(Thread.currentThread());
                      return call.proceed();
                    });
                launchesOnlyIf(b, () -> bound.contains(Thread.currentThread()));
              }),
          new Defect(
              "10.2",
              "loses its context on a virtual thread",
              "INVALID_CONTEXT",
              b -> launchesOnlyIf(b, () -> !Thread.currentThread().isVirtual())),
          new Defect(
              "10.3",
              "has one argument buffer for all threads",
              "array contents differ",
              ThreadAndErrorDefects::sharesArguments),
          new Defect(
              "10.4",
              "leaves its context current",
              "calls that succeeded",
              b ->
                  b.on(
                      "launch",
                      call -> {
                        b.witness().setCurrentContext(call.number(0));
                        return call.proceed();
                      })),
          new Defect(
              "10.4",
              "restores the context only after a success",
              "call that failed",
              b ->
                  b.on(
                      "allocate",
                      call -> {
                        long former = b.witness().currentContext();
                        b.witness().setCurrentContext(call.number(0));
                        Object address = call.proceed();
                        b.witness().setCurrentContext(former);
                        return address;
                      })),
          new Defect(
              "10.5",
              "swallows an interrupt",
              "still interrupted",
              b ->
                  b.on(
                      "loadModule",
                      call -> {
                        boolean _ = Thread.interrupted();
                        return call.proceed();
                      })),
          new Defect(
              "11.1",
              "unloads the oldest module for any",
              "returned CUDA_ERROR",
              b -> {
                Deque<Object> loaded = new ArrayDeque<>();
                b.on(
                        "loadModule",
                        call -> {
                          loaded.add(call.proceed());
                          return loaded.getLast();
                        })
                    .on("unloadModule", call -> call.with(1, loaded.remove()).proceed());
              }),
          new Defect(
              "12.1",
              "classifies errors itself",
              "DeviceOutOfMemoryException",
              b ->
                  b.onRefusal(
                      OUT_OF_MEMORY,
                      e -> {
                        throw new DeviceOutOfMemoryException("no room", e);
                      })),
          new Defect(
              "12.2",
              "reports a refusal again at the next poll",
              "cuModuleGetFunction",
              b -> {
                Deque<DriverException> last = new ArrayDeque<>();
                b.onRefusal(
                        NOT_FOUND,
                        e -> {
                          last.add(e);
                          throw e;
                        })
                    .on(
                        "isStreamDone",
                        call -> {
                          if (last.isEmpty()) {
                            return call.proceed();
                          }
                          throw last.remove();
                        });
              }),
          new Defect(
              "12.3",
              "calls a faulted stream done",
              "nothing was thrown",
              b -> b.onRefusal(ILLEGAL_ADDRESS, _ -> true)),
          new Defect(
              "12.4",
              "calls a misaligned access illegal",
              "ILLEGAL_ADDRESS",
              b -> b.recodes(MISALIGNED_ADDRESS, ILLEGAL_ADDRESS)),
          new Defect(
              "12.5",
              "reports an assert as recoverable",
              "INVALID_VALUE",
              b -> b.recodes(ASSERT, INVALID_VALUE)),
          new Defect(
              "12.6",
              "reports a fault only once",
              "nothing was thrown",
              b -> {
                AtomicBoolean reported = new AtomicBoolean();
                b.onRefusal(
                    LAUNCH_FAILED,
                    e -> {
                      if (reported.getAndSet(true)) {
                        return true;
                      }
                      throw e;
                    });
              }));

  private ThreadAndErrorDefects() {}

  private static void launchesOnlyIf(BrokenBackend backend, BooleanSupplier bound) {
    backend.on(
        "launch",
        call -> {
          if (!bound.getAsBoolean()) {
            throw new DriverException(INVALID_CONTEXT, "cuLaunchKernel", "");
          }
          return call.proceed();
        });
  }

  /** The first launch is held between writing the buffer and reading it, so the race is certain. */
  private static void sharesArguments(BrokenBackend backend) {
    AtomicReference<Object> buffer = new AtomicReference<>();
    AtomicInteger writes = new AtomicInteger();
    backend.on(
        "launch",
        call -> {
          buffer.set(call.argument(3));
          writes.incrementAndGet();
          while (writes.get() < 2) {
            Thread.onSpinWait();
          }
          return call.with(3, buffer.get()).proceed();
        });
  }
}
