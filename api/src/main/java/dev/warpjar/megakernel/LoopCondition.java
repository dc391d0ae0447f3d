package dev.warpjar.megakernel;

import dev.warpjar.Device;
import dev.warpjar.Kernel;
import dev.warpjar.area.KernelArea;
import dev.warpjar.runtime.Queues;
import dev.warpjar.runtime.graph.Replay;
import dev.warpjar.runtime.stream.WorkQueue;
import org.jspecify.annotations.Nullable;

/**
 * Repeats work in a graph's while node. The kernel that tells the node to stop has a module of its
 * own, because a driver without while nodes refuses any module that holds it.
 */
final class LoopCondition {
  private static final String PTX =
      """
      .version 8.3
      .target sm_75
      .address_size 64

      .extern .func cudaGraphSetConditional(.param .b64 handle, .param .b32 value);

      .visible .entry repeat_if(.param .u64 handle, .param .u64 again)
      {
        .reg .b64 %handle, %address;
        .reg .b32 %again;
        ld.param.u64 %handle, [handle];
        ld.param.u64 %address, [again];
        cvta.to.global.u64 %address, %address;
        ld.global.u32 %again, [%address];
        {
          .param .b64 first;
          .param .b32 second;
          st.param.b64 [first], %handle;
          st.param.b32 [second], %again;
          call.uni cudaGraphSetConditional, (first, second);
        }
        ret;
      }
      """;

  private final Device device;
  private volatile @Nullable Kernel kernel;

  LoopCondition(Device device) {
    this.device = device;
  }

  /** The device shares one copy of the module, and keeps it until it closes. */
  Kernel load() {
    Kernel loaded = kernel;
    if (loaded == null) {
      loaded = device.load(KernelArea.ofPtx("megakernel-loop", PTX)).kernel("repeat_if");
      kernel = loaded;
    }
    return loaded;
  }

  /** Queues a round, to be repeated for as long as it leaves {@link Launches#again} set. */
  void repeat(Launches launches, Runnable round) {
    Kernel repeatIf = load();
    WorkQueue queue = Queues.of(launches.stream);
    Replay loop =
        Replay.record(
            queue,
            /* loop= */ true,
            /* listed= */ false,
            condition -> {
              round.run();
              repeatIf.launch(launches.oneThread(), condition, launches.again());
            });
    try {
      loop.launch(queue);
    } finally {
      loop.close();
    }
  }
}
