package dev.warpjar.tck.run;

import dev.warpjar.spi.DeviceAttribute;
import dev.warpjar.spi.GraphTiming;
import java.util.List;

/** Defects, nearly all of them mechanical mutants, each held to the rule that is there for it. */
final class MutantDefects {
  static final List<Defect> ALL =
      List.of(
          Defect.mutant(
              "2.10", "Driver.retainContext: ordinal dropped", "the context of another device"),
          Defect.mutant(
              "2.11",
              "Driver.deviceAttribute: MAX_BLOCK_DIM_Z taken for MAX_BLOCK_DIM_X",
              "MAX_BLOCK_DIM_Z, which is 1024"),
          Defect.mutant(
              "2.12",
              "Driver.deviceAttribute: TOTAL_CONSTANT_MEMORY taken for MAX_SHARED_MEMORY_PER_BLOCK_OPTIN",
              "TOTAL_CONSTANT_MEMORY, which is"),
          Defect.mutant(
              "2.13",
              "Driver.deviceAttribute: MAX_SHARED_MEMORY_PER_MULTIPROCESSOR taken for MAX_SHARED_MEMORY_PER_BLOCK_OPTIN",
              "PER_MULTIPROCESSOR is 232448"),
          Defect.mutant(
              "2.14", "Driver.deviceAttribute: INTEGRATED taken for WARP_SIZE", "INTEGRATED is 32"),
          new Defect(
              "2.14",
              "claims clusters on an older GPU",
              "CLUSTER_LAUNCH is 1",
              b -> b.answers("deviceAttribute", 1, DeviceAttribute.COMPUTE_CAPABILITY_MAJOR, 8)),
          Defect.mutant(
              "2.15",
              "Driver.deviceAttribute: MULTIPROCESSOR_COUNT taken for WARP_SIZE",
              "nothing was thrown"),
          Defect.mutant("9.13", "Driver.elapsedMillis: answer cut short", "whole milliseconds"),
          Defect.mutant("3.14", "Driver.function: name cut short", "NOT_FOUND"),
          Defect.mutant(
              "4.12",
              "Driver.functionAttribute: CLUSTER_SIZE_MUST_BE_SET taken for CACHE_MODE_CA",
              "expected: <1> but was: <0>"),
          Defect.mutant(
              "5.6",
              "CooperativeLauncher.launchCooperative: launch.values kept past the call",
              "expected: <1> but was: <9>"),
          Defect.mutant(
              "6.1",
              "CooperativeLauncher.launchCooperative: launch.grid.z dropped",
              "CooperativeLauncher.launchCooperative: the threads' coordinates"),
          Defect.mutant(
              "7.15",
              "Driver.copyToHost: offset dropped",
              "Driver.copyToHost: the destination after 1 bytes"),
          Defect.mutant("7.16", "Driver.fill: count cut short", "Driver.fill (width 1): offset"),
          Defect.mutant(
              "7.17", "Driver.copyToDevice: bytes cut short", "Driver.copyToDevice: offset"),
          Defect.mutant("7.18", "ReuseChecks.endUse: runs ahead of earlier work", "Use after free"),
          Defect.mutant("7.19", "ReuseChecks.endUse: skipped", "nothing was thrown"),
          Defect.mutant(
              "8.2",
              "Driver.copyToDevice: pinned copied during the call",
              "Driver.copyToDevice: the destination as the work after"),
          Defect.mutant(
              "9.11",
              "Driver.copyToHost: runs ahead of earlier waits",
              "Driver.copyToHost: the destination while"),
          Defect.mutant(
              "9.12",
              "Driver.recordEvent: runs ahead of earlier waits",
              "the event behind a wait is done"),
          Defect.mutant("11.9", "Driver.unloadModule: skipped", "256 MiB"),
          Defect.mutant("11.10", "Driver.destroyStream: skipped", "250 MiB"),
          Defect.mutant("11.11", "MemoryPools.destroyPool: skipped", "256 MiB"),
          Defect.mutant("12.9", "Driver.fill: loses faults", "Driver.fill: a refusal"),
          Defect.mutant(
              "12.10", "Driver.createEvent: loses faults", "Driver.createEvent: the answer"),
          Defect.mutant(
              "13.14", "MemoryPools.reservedBytes: answer cut short", "what is reserved is 4"),
          Defect.mutant(
              "13.15", "MemoryPools.freeToPool: runs ahead of earlier waits", "Use after free"),
          Defect.mutant("14.10", "MappedMemory.deviceAddress: answer cut short", "ILLEGAL_ADDRESS"),
          Defect.mutant("15.15", "GraphBranches.join: skipped", "UNJOINED"),
          new Defect(
              "15.16",
              "swaps a node's events",
              "the events' order",
              b ->
                  b.on(
                      "withEvents",
                      call -> {
                        var timed = (GraphTiming.Timed) call.proceed();
                        return new GraphTiming.Timed(
                            timed.graph(),
                            timed.nodes().stream()
                                .map(
                                    it ->
                                        new GraphTiming.Node(
                                            it.kind(), it.name(), it.end(), it.start()))
                                .toList());
                      })),
          Defect.mutant("15.15", "Graphs.endCapture: loses refusals", "not joined"),
          Defect.mutant("3.15", "Driver.variable: answer.bytes cut short", "but was: <4096>"),
          Defect.mutant(
              "17.7",
              "StreamPriorities.createPriorityStream: priority dropped",
              "expected: <-1> but was: <0>"),
          Defect.mutant("17.8", "Driver.releaseContext: skipped", "after its last release"));

  private MutantDefects() {}
}
