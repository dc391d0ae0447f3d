package dev.warpjar.examples.knn;

import java.io.PrintWriter;
import java.time.Duration;
import java.util.function.LongConsumer;
import java.util.function.LongSupplier;

/** Prints a line every two seconds, so short work prints none. */
final class Progress implements LongConsumer {
  private static final long INTERVAL = Duration.ofSeconds(2).toNanos();

  private final PrintWriter out;
  private final double total;
  private final LongSupplier clock;
  private final long start;
  private long lastLine;
  private double done;

  Progress(PrintWriter out, double total, LongSupplier nanoClock) {
    this.out = out;
    this.total = total;
    this.clock = nanoClock;
    this.start = nanoClock.getAsLong();
    this.lastLine = start;
  }

  @Override
  public void accept(long more) {
    done += more;
    long now = clock.getAsLong();
    if (now - lastLine >= INTERVAL && done < total) {
      lastLine = now;
      long secondsLeft = Math.round((now - start) / 1e9 * (total - done) / done);
      out.println("knn: " + (int) (100 * done / total) + "%, about " + secondsLeft + " s left");
      out.flush();
    }
  }
}
