package dev.warpjar.runtime.copy;

import dev.warpjar.model.DriverCodes;
import dev.warpjar.model.DriverException;
import dev.warpjar.runtime.context.Context;
import dev.warpjar.runtime.context.Events;
import dev.warpjar.runtime.context.Events.Direction;
import dev.warpjar.runtime.context.Timing;
import dev.warpjar.runtime.memory.PinnedRange;
import dev.warpjar.runtime.memory.Region;
import dev.warpjar.runtime.stream.WorkQueue;
import dev.warpjar.spi.RowCopies;
import dev.warpjar.spi.RowCopies.Shape;
import org.jspecify.annotations.Nullable;

/**
 * Copies that are queued on a stream. Without a shape, both sides have one size and the copy
 * allocates nothing. With one, each side reaches from its first row's start to its last row's end.
 */
public final class QueuedCopies {
  /** NVIDIA's driver takes only the low 32 bits of a height, and says nothing. */
  private static final long MOST_ROWS = 1 << 30;

  private QueuedCopies() {}

  public static void toDevice(
      WorkQueue queue, PinnedRange source, Region destination, @Nullable Shape shape) {
    withHost(queue, Direction.TO_DEVICE, destination, source, shape);
    Events.queuedCopy(queue.context, Direction.TO_DEVICE, bytes(destination, shape));
  }

  public static void toHost(
      WorkQueue queue, Region source, PinnedRange destination, @Nullable Shape shape) {
    withHost(queue, Direction.TO_HOST, source, destination, shape);
    Events.queuedCopy(queue.context, Direction.TO_HOST, bytes(source, shape));
  }

  static void withHost(
      WorkQueue queue,
      Direction direction,
      Region device,
      PinnedRange host,
      @Nullable Shape shape) {
    queue.begin();
    try {
      device.useOn(queue);
      host.useOn(queue);
      if (device.bytes() == 0) {
        return;
      }
      Timing timing = queue.startTiming(false);
      if (shape == null) {
        queueRow(queue, direction, device.address(), host, 0, device.bytes());
      } else {
        queueRows(queue, direction, device.address(), host, shape);
      }
      queue.onCopy(timing, direction, bytes(device, shape));
    } catch (DriverException e) {
      throw queue.context.explain(e);
    } finally {
      queue.end();
    }
  }

  private static void queueRow(
      WorkQueue queue, Direction direction, long address, PinnedRange host, long at, long bytes) {
    Context context = queue.context;
    long offset = host.offset() + at;
    if (direction == Direction.TO_DEVICE) {
      context.driver.copyToDevice(
          context.handle, queue.target(), address, host.whole(), offset, bytes);
    } else {
      context.driver.copyToHost(
          context.handle, queue.target(), address, host.whole(), offset, bytes);
    }
  }

  private static void queueRows(
      WorkQueue queue, Direction direction, long address, PinnedRange host, Shape shape) {
    long context = queue.context.handle;
    boolean up = direction == Direction.TO_DEVICE;
    RowCopies copies = rowCopies(queue, shape);
    long devicePitch = up ? shape.destinationPitch() : shape.sourcePitch();
    long hostPitch = up ? shape.sourcePitch() : shape.destinationPitch();
    if (copies == null) {
      for (long row = 0; row < shape.rows(); row++) {
        long at = address + row * devicePitch;
        queueRow(queue, direction, at, host, row * hostPitch, shape.rowBytes());
      }
      return;
    }
    for (long row = 0; row < shape.rows(); row += MOST_ROWS) {
      long at = address + row * devicePitch;
      long offset = host.offset() + row * hostPitch;
      if (up) {
        copies.copyRowsToDevice(
            context, queue.target(), at, host.whole(), offset, batch(shape, row));
      } else {
        copies.copyRowsToHost(context, queue.target(), at, host.whole(), offset, batch(shape, row));
      }
    }
  }

  /** Returns as many rows from one on as a driver is given at once. */
  private static Shape batch(Shape shape, long firstRow) {
    return shape.rows() <= MOST_ROWS
        ? shape
        : new Shape(
            Math.min(MOST_ROWS, shape.rows() - firstRow),
            shape.rowBytes(),
            shape.sourcePitch(),
            shape.destinationPitch());
  }

  public static void onDevice(
      WorkQueue queue, Region source, Region destination, @Nullable Shape shape) {
    Context context = queue.context;
    queue.begin();
    try {
      source.useOn(queue);
      destination.useOn(queue);
      if (overlap(source, destination, shape)) {
        throw new IllegalArgumentException(
            "The source and the destination overlap. Copy through a third array.");
      }
      if (source.bytes() > 0) {
        Timing timing = queue.startTiming(false);
        queueOnDevice(queue, source, destination.address(), shape);
        queue.onCopy(timing, Direction.ON_DEVICE, bytes(source, shape));
      }
    } catch (DriverException e) {
      throw context.explain(e);
    } finally {
      queue.end();
    }
    Events.queuedCopy(context, Direction.ON_DEVICE, bytes(source, shape));
  }

  private static void queueOnDevice(
      WorkQueue queue, Region source, long to, @Nullable Shape shape) {
    Context context = queue.context;
    long from = source.address();
    if (shape == null) {
      context.driver.copyOnDevice(context.handle, queue.target(), to, from, source.bytes());
      return;
    }
    RowCopies copies = rowCopies(queue, shape);
    long row = 0;
    try {
      for (; copies != null && row < shape.rows(); row += MOST_ROWS) {
        copies.copyRowsOnDevice(
            context.handle,
            queue.target(),
            to + row * shape.destinationPitch(),
            from + row * shape.sourcePitch(),
            batch(shape, row));
      }
    } catch (DriverException e) {
      if (e.code() != DriverCodes.INVALID_VALUE) {
        throw e; // That one CUDA may give for any pitch that cuMemAllocPitch did not choose.
      }
    }
    for (; row < shape.rows(); row++) {
      context.driver.copyOnDevice(
          context.handle,
          queue.target(),
          to + row * shape.destinationPitch(),
          from + row * shape.sourcePitch(),
          shape.rowBytes());
    }
  }

  /** Rows of one pitch may lie between each other, as two blocks of a matrix's columns do. */
  private static boolean overlap(Region source, Region destination, @Nullable Shape shape) {
    long distance = destination.address() - source.address();
    if (distance >= source.bytes() || -distance >= destination.bytes()) {
      return false;
    }
    if (shape == null || shape.sourcePitch() != shape.destinationPitch()) {
      return true;
    }
    long column = Math.floorMod(distance, shape.sourcePitch());
    return column < shape.rowBytes() || shape.sourcePitch() - column < shape.rowBytes();
  }

  private static @Nullable RowCopies rowCopies(WorkQueue queue, Shape shape) {
    return Math.max(shape.sourcePitch(), shape.destinationPitch()) > Integer.MAX_VALUE
        ? null
        : queue.context.driver.feature(RowCopies.class).orElse(null);
  }

  static long bytes(Region region, @Nullable Shape shape) {
    return shape == null ? region.bytes() : shape.rows() * shape.rowBytes();
  }
}
