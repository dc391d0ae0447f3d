package dev.warpjar.backend.fake.driver;

import dev.warpjar.backend.fake.code.Program;
import dev.warpjar.backend.fake.machine.GridRequest;
import dev.warpjar.backend.fake.machine.Machine;
import dev.warpjar.backend.fake.memory.DeviceHeap;
import dev.warpjar.fake.DeviceProfile;
import dev.warpjar.model.DeviceLimit;
import dev.warpjar.model.DriverCodes;
import dev.warpjar.model.DriverException;
import dev.warpjar.spi.DeviceAttribute;
import java.util.EnumSet;
import java.util.Set;
import java.util.function.LongSupplier;

/** One device's limits, which start as a GPU's do. */
final class FakeLimits {
  private static final long DEFAULT_STACK_BYTES = 1 << 10;
  private static final long MOST_STACK_BYTES = 511 << 10;
  private static final long STACK_UNIT = 16;
  private static final long LEAST_PRINTF_BYTES = 512 << 10;
  private static final long LEAST_HEAP_BYTES = 4 << 20;
  private static final long MOST_HEAP_BYTES = 17_681_179_680L;
  private static final String SET = "cuCtxSetLimit";

  private final DeviceProfile profile;
  private final DeviceHeap heap;
  private final LongSupplier freeBytes;
  private final Set<DeviceLimit> inUse = EnumSet.noneOf(DeviceLimit.class);
  private long stackBytes = DEFAULT_STACK_BYTES;
  private long printfBytes;

  FakeLimits(Machine machine, LongSupplier freeBytes) {
    profile = machine.profile();
    heap = machine.heap();
    this.freeBytes = freeBytes;
    // CUDA promises 1 MiB. Only for Hopper is it known how much more the driver gives.
    printfBytes =
        profile.capability().major() == 9
            ? (long) profile.attribute(DeviceAttribute.MULTIPROCESSOR_COUNT) << 16
            : 1 << 20;
  }

  synchronized long get(DeviceLimit limit) {
    return switch (limit) {
      case STACK_BYTES -> stackBytes;
      case PRINTF_BYTES -> printfBytes;
      case MALLOC_HEAP_BYTES -> heap.capacity();
    };
  }

  synchronized void set(DeviceLimit limit, long bytes) {
    if (inUse.contains(limit)
        || bytes < 0
        || (limit == DeviceLimit.STACK_BYTES && bytes > MOST_STACK_BYTES)) {
      throw new DriverException(DriverCodes.INVALID_VALUE, SET, "");
    }
    if (limit == DeviceLimit.STACK_BYTES) {
      requireRoomForStacks(bytes, SET);
      stackBytes = Math.ceilDiv(bytes, STACK_UNIT) * STACK_UNIT;
    } else if (Math.min(bytes, MOST_HEAP_BYTES) > freeBytes.getAsLong()) {
      throw new DriverException(DriverCodes.OUT_OF_MEMORY, SET, "");
    } else if (limit == DeviceLimit.PRINTF_BYTES) {
      printfBytes = Math.max(bytes, LEAST_PRINTF_BYTES);
    } else {
      heap.resize(Math.clamp(bytes, LEAST_HEAP_BYTES, MOST_HEAP_BYTES));
    }
  }

  /** Returns the limits of a launch, and fixes those that it uses. */
  synchronized GridRequest.Limits forLaunch(FakeKernel kernel, String call) {
    Program program = kernel.program;
    if (kernel.needs.isReported() && program.stackBytes() > stackBytes) {
      requireRoomForStacks(program.stackBytes(), call);
      stackBytes = program.stackBytes();
    }
    if (program.systemCalls().contains("vprintf")) {
      inUse.add(DeviceLimit.PRINTF_BYTES);
    }
    if (program.systemCalls().contains("malloc") || program.systemCalls().contains("free")) {
      inUse.add(DeviceLimit.MALLOC_HEAP_BYTES);
    }
    return new GridRequest.Limits(stackBytes, kernel.areFramesEstimated, printfBytes);
  }

  /** A GPU keeps a stack for every thread that it can hold, however few a launch has. */
  private void requireRoomForStacks(long bytes, String call) {
    long threads =
        (long) profile.attribute(DeviceAttribute.MULTIPROCESSOR_COUNT)
            * profile.attribute(DeviceAttribute.MAX_THREADS_PER_MULTIPROCESSOR);
    if (bytes - DEFAULT_STACK_BYTES > freeBytes.getAsLong() / threads) {
      throw new DriverException(
          DriverCodes.OUT_OF_MEMORY,
          call,
          "stacks of %d bytes for the %d threads that the device holds do not fit: use less local memory"
              .formatted(bytes, threads));
    }
  }
}
