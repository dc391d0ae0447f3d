package dev.warpjar.backend.common;

import dev.warpjar.model.DriverException;
import dev.warpjar.spi.Driver;
import dev.warpjar.spi.GraphBranches;

/**
 * Forks and joins the streams of a capture. There, an event's record and a wait for it become an
 * edge of the graph, which no longer needs the event.
 */
public record EventBranches(Driver driver) implements GraphBranches {
  @Override
  public void fork(long context, long stream, long branch) {
    order(context, stream, branch);
  }

  @Override
  public void join(long context, long stream, long branch) {
    order(context, branch, stream);
  }

  private void order(long context, long earlier, long later) {
    long event = driver.createEvent(context, false);
    try {
      driver.recordEvent(context, earlier, event);
      driver.waitForEvent(context, later, event);
    } catch (DriverException failure) {
      try {
        driver.destroyEvent(context, event);
      } catch (DriverException second) {
        failure.addSuppressed(second);
      }
      throw failure;
    }
    driver.destroyEvent(context, event);
  }
}
