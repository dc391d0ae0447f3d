package dev.warpjar.backend.fake.driver;

import dev.warpjar.model.DriverException;
import dev.warpjar.spi.GraphBranches;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The streams that record their work instead of running it. */
final class Captures implements GraphBranches {
  private static final int ILLEGAL_STATE = 401;
  private static final int CAPTURE_MERGE = 902;
  private static final int CAPTURE_UNMATCHED = 903;
  private static final int CAPTURE_UNJOINED = 904;

  private final FakeDriver driver;
  private final Map<Long, Branch> byStream = new ConcurrentHashMap<>();

  private record Branch(Recording recording, int number) {}

  Captures(FakeDriver driver) {
    this.driver = driver;
  }

  /** Keeps a command if its stream is in capture, and tells whether it is. */
  boolean tryRecord(long stream, Command command) {
    Branch branch = byStream.isEmpty() ? null : byStream.get(stream);
    if (branch != null) {
      branch.recording.add(branch.number, command);
    }
    return branch != null;
  }

  synchronized Recording begin(long context, long stream, String call) {
    driver.find(context, stream, FakeStream.class, call);
    Recording recording = new Recording();
    if (byStream.putIfAbsent(stream, new Branch(recording, 0)) != null) {
      throw new DriverException(ILLEGAL_STATE, call, "the stream is in capture already");
    }
    return recording;
  }

  @Override
  public synchronized void fork(long context, long stream, long branch) {
    String call = "cuStreamWaitEvent";
    driver.find(context, branch, FakeStream.class, call);
    Branch parent = branchOf(stream, call);
    long next = byStream.values().stream().filter(b -> b.recording == parent.recording).count();
    byStream.putIfAbsent(branch, new Branch(parent.recording, (int) next));
    order(parent, branchOf(branch, call), call);
  }

  @Override
  public synchronized void join(long context, long stream, long branch) {
    String call = "cuStreamWaitEvent";
    driver.usable(context, call);
    order(branchOf(branch, call), branchOf(stream, call), call);
  }

  private static void order(Branch first, Branch then, String call) {
    if (first.recording != then.recording) {
      throw new DriverException(CAPTURE_MERGE, call, "the streams are in different captures");
    }
    first.recording.order(first.number, then.number);
  }

  /** Ends a capture in all its branches, even if that fails. */
  synchronized Recording end(long context, long stream) {
    String call = "cuStreamEndCapture";
    Branch origin = branchOf(stream, call);
    if (origin.number != 0) {
      throw new DriverException(CAPTURE_UNMATCHED, call, "end it on the stream that began it");
    }
    byStream.values().removeIf(branch -> branch.recording == origin.recording);
    driver.usable(context, call);
    if (!origin.recording.isJoined()) {
      throw new DriverException(CAPTURE_UNJOINED, call, "join each branch after its last work");
    }
    return origin.recording;
  }

  private Branch branchOf(long stream, String call) {
    Branch branch = byStream.get(stream);
    if (branch == null) {
      throw new DriverException(ILLEGAL_STATE, call, "no capture has begun");
    }
    return branch;
  }
}
