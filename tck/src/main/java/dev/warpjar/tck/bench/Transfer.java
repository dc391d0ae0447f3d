package dev.warpjar.tck.bench;

import java.util.List;
import java.util.function.LongConsumer;
import java.util.stream.Stream;

/**
 * A way to write a range of memory: a copy, a fill or a kernel. The rules for size and order hold
 * for each.
 *
 * @param unit the bytes that sizes and addresses are multiples of
 */
public record Transfer(
    List<String> calls, String how, Side from, Side to, int unit, Preparation preparation)
    implements Way {
  /** What an end of a transfer is. */
  public enum Side {
    DEVICE,
    HOST,
    /** A fill's element, which is taken from host memory when the fill is prepared. */
    PATTERN;

    /** Allocates memory on this side. */
    public Place allocate(DriverBench bench, long bytes) {
      return this == DEVICE
          ? new Place.OnDevice(bench, bench.allocate(bytes))
          : new Place.OnHost(bench.pinned(bytes), 0);
    }
  }

  /** Does all that must come before queueing, and returns what queues the transfer on a stream. */
  public interface Preparation {
    LongConsumer prepare(DriverBench bench, Place from, Place to, long bytes);
  }

  public LongConsumer prepare(DriverBench bench, Place from, Place to, long bytes) {
    return preparation.prepare(bench, from, to, bytes);
  }

  /** Transfers on the bench's own stream, and waits. */
  public void run(DriverBench bench, Place from, Place to, long bytes) {
    prepare(bench, from, to, bytes).accept(bench.stream);
    bench.await(bench.stream);
  }

  /** Returns what the destination holds afterwards, if the source holds this. */
  public byte[] resultOf(byte[] source) {
    byte[] result = source.clone();
    for (int i = unit; from == Side.PATTERN && i < result.length; i++) {
      result[i] = source[i % unit];
    }
    return result;
  }

  /** Returns the same transfer as the replay of a graph. */
  Transfer captured() {
    return new Transfer(
        Stream.concat(calls.stream(), Stream.of("launchGraph")).toList(),
        how.isEmpty() ? "captured" : how + ", captured",
        from,
        to,
        unit,
        (bench, source, destination, bytes) ->
            Launcher.captured(bench, prepare(bench, source, destination, bytes)));
  }
}
