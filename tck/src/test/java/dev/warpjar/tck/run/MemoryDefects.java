package dev.warpjar.tck.run;

import static dev.warpjar.model.DriverCodes.INVALID_VALUE;
import static dev.warpjar.model.DriverCodes.OUT_OF_MEMORY;

import java.lang.foreign.Arena;
import java.util.List;

/** Defects for section 7. */
final class MemoryDefects {
  static final List<Defect> ALL =
      List.of(
          new Defect(
              "7.1",
              "puts a header before each allocation",
              "modulo 256",
              b ->
                  b.on("allocate", call -> (long) call.with(1, call.number(1) + 16).proceed() + 16)
                      .on("free", call -> call.with(1, call.number(1) - 16).proceed())),
          new Defect(
              "7.2",
              "ignores an upload's offset",
              "expected: <4> but was: <1>",
              b -> b.on("copyToDevice", call -> call.with(4, 0L).proceed())),
          new Defect(
              "7.2",
              "ignores a download's offset",
              "expected: <1> but was: <5>",
              b -> b.on("copyToHost", call -> call.with(4, 0L).proceed())),
          new Defect(
              "7.3",
              "swaps source and destination",
              "expected: <2> but was: <0>",
              b ->
                  b.on(
                      "copyOnDevice",
                      call -> call.with(2, call.number(3)).with(3, call.number(2)).proceed())),
          new Defect(
              "7.4",
              "fills both halves of a long alike",
              "width 8",
              b ->
                  b.on(
                      "fill",
                      call ->
                          call.with(3, (call.number(3) & 0xFFFF_FFFFL) * 0x1_0000_0001L)
                              .proceed())),
          new Defect(
              "7.5",
              "calls a lack of memory an invalid value",
              "INVALID_VALUE",
              b -> b.recodes(OUT_OF_MEMORY, INVALID_VALUE)),
          new Defect(
              "7.6",
              "keeps 32 bits of a size",
              "out of bounds",
              b -> b.on("allocate", call -> call.with(1, call.number(1) & 0xFFFF_FFFFL).proceed())),
          new Defect("7.7", "never frees", "OUT_OF_MEMORY", b -> b.ignores("free")),
          new Defect(
              "7.8",
              "confines pinned memory to a thread",
              "WrongThreadException",
              b ->
                  b.ignores("freePinned")
                      .on(
                          "allocatePinned",
                          call -> Arena.ofConfined().allocate(call.number(1), 8))),
          new Defect(
              "7.8",
              "leaves freed pinned memory accessible",
              "still accessible",
              b -> b.ignores("freePinned")));

  private MemoryDefects() {}
}
