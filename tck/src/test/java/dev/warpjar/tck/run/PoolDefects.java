package dev.warpjar.tck.run;

import static dev.warpjar.model.DriverCodes.INVALID_VALUE;
import static dev.warpjar.model.DriverCodes.OUT_OF_MEMORY;

import dev.warpjar.spi.MemoryPools;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicLong;

/** Defects for section 13. */
final class PoolDefects {
  static final List<Defect> ALL =
      List.of(
          new Defect(
              "13.1",
              "aligns pool memory to 16 bytes",
              "modulo 256",
              b ->
                  b.on(
                          "allocateFromPool",
                          call -> (long) call.with(3, call.number(3) + 16).proceed() + 16)
                      .on("freeToPool", call -> call.with(2, call.number(2) - 16).proceed())),
          new Defect(
              "13.2",
              "reuses memory as soon as its free is queued",
              "<92>",
              b -> {
                Deque<Object> freed = new ArrayDeque<>();
                b.on("freeToPool", call -> freed.add(call.argument(2)))
                    .on(
                        "allocateFromPool",
                        call -> freed.isEmpty() ? call.proceed() : freed.remove());
              }),
          new Defect(
              "13.3", "never frees to a pool", "OUT_OF_MEMORY", b -> b.ignores("freeToPool")),
          new Defect(
              "13.4",
              "keeps all that it ever reserved",
              "after trimming",
              b -> {
                AtomicLong peak = new AtomicLong();
                b.on(
                    "reservedBytes",
                    call ->
                        OptionalLong.of(
                            peak.accumulateAndGet(
                                ((OptionalLong) call.proceed()).orElseThrow(), Math::max)));
              }),
          new Defect(
              "13.5",
              "frees all of a pool's memory with it",
              "ILLEGAL_ADDRESS",
              b -> {
                MemoryPools pools = b.real.feature(MemoryPools.class).orElseThrow();
                List<Runnable> frees = new ArrayList<>();
                b.on(
                        "allocateFromPool",
                        call -> {
                          long address = (long) call.proceed();
                          frees.add(
                              () -> pools.freeToPool(call.number(0), call.number(1), address));
                          return address;
                        })
                    .on(
                        "destroyPool",
                        call -> {
                          frees.forEach(Runnable::run);
                          return call.proceed();
                        });
              }),
          new Defect(
              "13.6",
              "calls an exhausted pool an invalid value",
              "INVALID_VALUE",
              b -> b.recodes(OUT_OF_MEMORY, INVALID_VALUE)));

  private PoolDefects() {}
}
