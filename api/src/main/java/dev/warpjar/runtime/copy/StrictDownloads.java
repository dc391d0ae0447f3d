package dev.warpjar.runtime.copy;

import dev.warpjar.model.DriverException;
import dev.warpjar.runtime.context.Context;
import dev.warpjar.runtime.memory.Region;
import dev.warpjar.runtime.stream.WorkQueue;
import dev.warpjar.spi.ReuseChecks;
import dev.warpjar.spi.RowCopies.Shape;
import dev.warpjar.spi.simulation.Simulator;
import org.jspecify.annotations.Nullable;

/** Tells a strict simulator which elements a copy takes to the host. A driver sees only bytes. */
public final class StrictDownloads {
  private StrictDownloads() {}

  /** Takes the copy's stream, or null for a blocking copy that has ended. */
  public static void check(
      @Nullable WorkQueue queue, Region source, @Nullable Shape shape, int elementBytes) {
    Context context = source.owner.context;
    Simulator simulator = context.simulator;
    if (simulator == null || !simulator.isStrict() || source.bytes() == 0) {
      return;
    }
    Shape rows =
        shape != null ? shape : new Shape(1, source.bytes(), source.bytes(), source.bytes());
    if (queue == null) {
      context.run(
          () ->
              simulator.checkDownload(
                  context.handle, ReuseChecks.AT_ONCE, source.address(), rows, elementBytes));
      return;
    }
    queue.begin();
    try {
      source.useOn(queue);
      simulator.checkDownload(context.handle, queue.target(), source.address(), rows, elementBytes);
    } catch (DriverException e) {
      throw context.explain(e);
    } finally {
      queue.end();
    }
  }
}
