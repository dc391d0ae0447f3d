package dev.warpjar.tck.bench;

import java.util.concurrent.atomic.AtomicBoolean;

/**
 * A kernel that holds its stream until a rule opens it. It makes "not yet" exact, where a sleep
 * would only make it likely.
 *
 * <p>While one is held, NVIDIA's driver may block a call that loads code or frees memory. So rules
 * load and allocate first.
 */
public final class Gate {
  private final DriverBench bench;
  private final long flag;
  private final long opener;
  private final AtomicBoolean opened = new AtomicBoolean();

  Gate(DriverBench bench) {
    this.bench = bench;
    this.flag = bench.ints(0);
    this.opener = bench.newStream();
  }

  /** Returns the argument of the kernel {@code gate}. */
  public long flag() {
    return flag;
  }

  /** Lets the held stream go on. */
  public void open() {
    if (!opened.getAndSet(true)) {
      bench.driver.fill(bench.context, opener, flag, 1, Integer.BYTES, 1);
      bench.await(opener);
    }
  }

  public boolean isOpen() {
    return opened.get();
  }

  /** Gives whatever is not held the time to run: that of a few round trips to the device. */
  public void letOthersRun() {
    for (int i = 0; i < 4; i++) {
      bench.probe("gate").launch(opener, DriverBench.ONE_THREAD, bench.openFlag());
      bench.await(opener);
    }
  }
}
