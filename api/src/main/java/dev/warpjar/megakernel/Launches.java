package dev.warpjar.megakernel;

import dev.warpjar.BindingV1;
import dev.warpjar.DeviceArray;
import dev.warpjar.DeviceStream;
import dev.warpjar.Kernel;
import dev.warpjar.Launch;
import dev.warpjar.model.DeviceFeature;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One run's memory, and the launches of its kernels. This is the Java side of namespace {@code
 * megakernel_v1} in the header: the layouts are that one's.
 */
final class Launches implements AutoCloseable {
  /** Room for the struct Control, which keeps the scratch behind it aligned. */
  static final int CONTROL_BYTES = 256;

  private static final int CONTROL_USED_BYTES = 24;
  private static final int AGAIN_IN_CONTROL = 8;

  private static final int STATE = 0;
  private static final int RUN = 1;
  private static final int SCRATCH = 2;
  private static final int LAYERS = 3;

  private static final int ITEMS_IN_RUN = 8;
  private static final int LIMIT_IN_RUN = 16;
  private static final int AHEAD_IN_RUN = 20;
  private static final int LAYERS_IN_RUN = 24;
  private static final int BLOCKS_IN_RUN = 28;
  private static final int REPORT_IN_RUN = 32;
  private static final int NEXT_IN_RUN = 40;

  final DeviceStream stream;

  private final KernelSet kernels;
  private final Plan plan;
  private final Consumer<BindingV1.Writer> state;
  private final int[] order;
  private final Launch grid;
  private final DeviceArray[] scratch;
  private DeviceArray.@Nullable OfByte memory;
  private @Nullable Mailbox mailbox;

  Launches(KernelSet kernels, Plan plan, DeviceStream stream, Consumer<BindingV1.Writer> state) {
    this.kernels = kernels;
    this.plan = plan;
    this.stream = stream;
    this.state = state;
    this.order = plan.layering.order();
    this.grid = Launch.of(plan.blocks(), kernels.capacity.threads()).on(stream);
    long[] offsets = plan.placement.offsets();
    this.scratch = new DeviceArray[offsets.length];
    for (int i = 0; i < offsets.length; i++) {
      scratch[i] = memory().slice(CONTROL_BYTES + offsets[i], plan.placement.bytes()[i]);
    }
  }

  static boolean hasMailboxFields(Kernel kernel) {
    return kernel.signature().parameters().get(RUN).sizeBytes() > REPORT_IN_RUN;
  }

  private DeviceArray.OfByte memory() {
    if (memory == null) {
      memory = kernels.device.pool().on(stream).allocateBytes(CONTROL_BYTES + plan.scratchBytes());
    }
    return memory;
  }

  /** Starts with the number of rounds that have ended, and whether the condition held. */
  private DeviceArray.OfInt control() {
    return memory().slice(0, CONTROL_USED_BYTES).asInts();
  }

  /** Sees that the run starts with a control block of zeros. */
  void prepare() {
    if (plan.strategy() == Strategy.FUSED
        && kernels.reports
        && kernels.device.caps().supports(DeviceFeature.MAPPED_MEMORY)) {
      mailbox = Mailbox.take(stream);
    }
    if (mailbox == null) {
      control().fill(0, stream);
    }
  }

  boolean hasMailbox() {
    return mailbox != null;
  }

  /** Waits for the queued rounds, and returns how far they have got. */
  Rounds.Status status() {
    Mailbox taken = mailbox;
    if (taken == null) {
      int[] words = control().toArray();
      return new Rounds.Status(words[0], words[1] != 0);
    }
    stream.synchronize();
    mailbox = null;
    return taken.finish();
  }

  Launch oneThread() {
    return Launch.of(1, 1).on(stream);
  }

  /** Returns the word that {@link #finish} sets to whether another round is due. */
  DeviceArray again() {
    return memory().slice(AGAIN_IN_CONTROL, Integer.BYTES);
  }

  /** Queues each phase of the round that is this far past the last {@link #finish}. */
  void round(int ahead) {
    for (int phase : order) {
      launch(kernels.phases.get(phase), grid, ahead);
    }
  }

  /** Queues the end of that round, which counts it and tests the condition. */
  void finish(int ahead) {
    launch(kernels.finish, oneThread(), ahead);
  }

  /** Queues all the rounds as one kernel. */
  void fused() {
    try (BindingV1.Call call = BindingV1.begin(kernels.fused, grid.cooperative())) {
      writeArguments(call, 0);
      BindingV1.Writer layers = call.argument(LAYERS);
      for (int phase = 0; phase < order.length; phase++) {
        layers.putInt(phase * Integer.BYTES, plan.layering.layerOf(phase));
      }
      call.launch();
    }
  }

  private void launch(Kernel kernel, Launch shape, int ahead) {
    try (BindingV1.Call call = BindingV1.begin(kernel, shape)) {
      writeArguments(call, ahead);
      call.launch();
    }
  }

  private void writeArguments(BindingV1.Call call, int ahead) {
    state.accept(call.argument(STATE));
    BindingV1.Writer run = call.argument(RUN);
    if (mailbox == null) {
      run.putArray(0, memory(), Long.BYTES);
    } else {
      run.putLong(0, mailbox.control());
    }
    if (kernels.reports) {
      run.putLong(REPORT_IN_RUN, mailbox == null ? 0 : mailbox.report());
      run.putLong(NEXT_IN_RUN, mailbox == null ? 0 : mailbox.nextControl());
    }
    run.putLong(ITEMS_IN_RUN, plan.iteration.items);
    run.putInt(LIMIT_IN_RUN, plan.iteration.roundLimit);
    run.putInt(AHEAD_IN_RUN, ahead);
    run.putInt(LAYERS_IN_RUN, plan.layering.count());
    run.putInt(BLOCKS_IN_RUN, plan.blocks());
    for (int i = 0; i < scratch.length; i++) {
      call.argument(SCRATCH).putArray(i * Long.BYTES, scratch[i], 1);
    }
  }

  @Override
  public void close() {
    if (memory != null) {
      memory.close();
    }
    if (mailbox != null) {
      mailbox.discard(stream);
    }
  }
}
