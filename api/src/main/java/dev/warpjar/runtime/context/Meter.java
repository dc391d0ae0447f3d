package dev.warpjar.runtime.context;

import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a device has been given to do. Counting is always on, and timing only during a profile. */
public final class Meter {
  public final LongAdder launches = new LongAdder();
  public final LongAdder graphLaunches = new LongAdder();
  public final LongAdder bytesToDevice = new LongAdder();
  public final LongAdder bytesToHost = new LongAdder();
  public final LongAdder bytesOnDevice = new LongAdder();

  private final Context context;
  private final ReentrantLock starting = new ReentrantLock();
  private @Nullable Profiler profiler;

  /** Null while no profile is open, so that an operation reads only this. */
  volatile @Nullable Profiler active;

  /** The threads that are recording a trial for the tuner. */
  private volatile List<Thread> tuning = List.of();

  Meter(Context context) {
    this.context = context;
  }

  /** Returns the device's profiler, which is made for its first profile. */
  public Profiler profiler() {
    starting.lock();
    try {
      if (profiler == null) {
        profiler = context.call(() -> Profiler.create(context));
      }
      return profiler;
    } finally {
      starting.unlock();
    }
  }

  /** Runs code that records a trial, whose launches must all be recorded. */
  public void recordTrial(Runnable work) {
    Thread self = Thread.currentThread();
    synchronized (this) {
      tuning = Stream.concat(tuning.stream(), Stream.of(self)).toList();
    }
    try {
      work.run();
    } finally {
      synchronized (this) {
        tuning = tuning.stream().filter(thread -> !thread.equals(self)).toList();
      }
    }
  }

  /** Refuses a launch that would run at once, on data that the tuner has not saved. */
  public void requireNoTrialHere() {
    if (!tuning.isEmpty() && tuning.contains(Thread.currentThread())) {
      throw new IllegalStateException(
          "A trial launches on another stream than the tuner's. Give both the same: tuner.on(stream), and launch.on(stream).");
    }
  }

  public boolean isTiming() {
    return active != null;
  }

  /** Begins to time what is queued next on a stream, whose lock is held. */
  public @Nullable Timing start(long stream, boolean runsKernels) {
    Profiler current = active;
    return current == null ? null : current.start(stream, runsKernels);
  }

  public void onLaunch(@Nullable Timing timing, String kernel) {
    launches.increment();
    Timing.end(timing, kernel, 0);
  }

  public void onCopy(@Nullable Timing timing, Events.Direction direction, long bytes) {
    switch (direction) {
      case TO_DEVICE -> bytesToDevice.add(bytes);
      case TO_HOST -> bytesToHost.add(bytes);
      case ON_DEVICE, BETWEEN_DEVICES -> bytesOnDevice.add(bytes);
    }
    if (timing != null) {
      Timing.end(
          timing,
          switch (direction) {
            case TO_DEVICE -> "(copy to the device)";
            case TO_HOST -> "(copy to the host)";
            case ON_DEVICE, BETWEEN_DEVICES -> "(copy on the device)";
          },
          bytes);
    }
  }
}
