package dev.warpjar.runtime.context;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.warpjar.model.Dim3;
import dev.warpjar.ptx.KernelSignature;
import dev.warpjar.ptx.PtxSummary;
import dev.warpjar.spi.KernelLaunch;
import dev.warpjar.spi.MappedMemory;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/**
 * Holds a stream for a moment, until an operation and both its events are queued. Else an idle GPU
 * would pass the first event at once, and the host's time to launch would count as the kernel's.
 */
final class StartGate implements KernelLaunch {
  private static final int FLAGS = 512;
  private static final Dim3 ONE = Dim3.of(1);

  // It gives up after 2 ms, since a library that has borrowed the stream may wait for it.
  private static final String PTX =
      """
      .version 6.3
      .target sm_75
      .address_size 64
      .visible .entry warpjar_profile_gate(.param .u64 flag, .param .u64 ticket) {
        .reg .u64 at, wanted, seen, now, deadline;
        .reg .pred holds;
        ld.param.u64 at, [flag];
        ld.param.u64 wanted, [ticket];
        mov.u64 deadline, %globaltimer;
        add.u64 deadline, deadline, 2000000;
      again:
        ld.volatile.global.u64 seen, [at];
        mov.u64 now, %globaltimer;
        setp.lt.u64 holds, seen, wanted;
        setp.lt.and.u64 holds, now, deadline, holds;
        @holds bra again;
      }
      """;

  private final KernelSignature signature = PtxSummary.parse(PTX).kernels().getFirst();
  private final Context context;
  private final long module;
  private final long function;
  private final MemorySegment flags;
  private final long flagsOnDevice;

  /** Two pointers, and the two arguments that they point to. */
  private final MemorySegment parameters = Arena.ofAuto().allocate(JAVA_LONG, 4);

  private long lastTicket;

  StartGate(Context context, MappedMemory mapping) {
    this.context = context;
    this.module = context.driver.loadModule(context.handle, (PTX + '\0').getBytes(UTF_8));
    this.function = context.driver.function(context.handle, module, signature.name());
    this.flags =
        context.driver.allocatePinned(context.handle, (long) FLAGS * Long.BYTES).fill((byte) 0);
    this.flagsOnDevice = mapping.deviceAddress(context.handle, flags);
    parameters.setAtIndex(JAVA_LONG, 0, argument(0).address());
    parameters.setAtIndex(JAVA_LONG, 1, argument(1).address());
  }

  /** Returns the ticket that opens it. One thread calls at a time. */
  long close(long stream) {
    long ticket = ++lastTicket;
    parameters.setAtIndex(JAVA_LONG, 2, flagsOnDevice + ticket % FLAGS * Long.BYTES);
    parameters.setAtIndex(JAVA_LONG, 3, ticket);
    context.driver.launch(context.handle, stream, function, this);
    return ticket;
  }

  void open(long ticket) {
    flags.setAtIndex(JAVA_LONG, ticket % FLAGS, ticket);
  }

  void destroy() {
    context.quietly(() -> context.driver.unloadModule(context.handle, module));
    context.quietly(() -> context.driver.freePinned(context.handle, flags));
  }

  @Override
  public Dim3 grid() {
    return ONE;
  }

  @Override
  public Dim3 block() {
    return ONE;
  }

  @Override
  public int sharedBytes() {
    return 0;
  }

  @Override
  public KernelSignature signature() {
    return signature;
  }

  @Override
  public long kernelParams() {
    return parameters.address();
  }

  @Override
  public MemorySegment argument(int index) {
    return parameters.asSlice((2L + index) * Long.BYTES, Long.BYTES);
  }
}
