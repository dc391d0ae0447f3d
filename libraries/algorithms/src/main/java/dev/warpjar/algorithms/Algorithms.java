package dev.warpjar.algorithms;

import dev.warpjar.Device;
import dev.warpjar.DeviceArray;
import dev.warpjar.DeviceStream;
import dev.warpjar.MemoryPool;
import java.util.Objects;
import java.util.function.Consumer;

/**
 * Sorts, scans, selections and random numbers on one device. Open one and share it: any thread may
 * call it.
 *
 * <p>A call is queued on a stream like a launch, takes its scratch memory from a pool, and can be
 * recorded in a graph. Only the calls that return a count wait. Arrays of the wrong type or length,
 * and outputs that overlap another argument, are an {@link IllegalArgumentException} before
 * anything is queued. Positions are ints or longs.
 */
public final class Algorithms extends Aggregates implements AutoCloseable {
  private final boolean isOwner;

  private Algorithms(Setting setting, boolean isOwner) {
    super(setting, new Segments.Whole());
    this.isOwner = isOwner;
  }

  /** Opens them for a device's default stream and pool. Each call loads what it needs. */
  public static Algorithms open(Device device) {
    return new Algorithms(
        new Setting(new Areas(device), device.defaultStream(), device.pool(), false, false), true);
  }

  /** Returns a view whose calls are queued on this stream. */
  @SuppressWarnings("ReferenceEquality")
  public Algorithms on(DeviceStream stream) {
    if (stream.device() != setting.stream().device()) {
      throw new IllegalArgumentException(
          "The stream belongs to another Device. Take it from the one that these Algorithms were opened on.");
    }
    return view(stream, setting.pool(), setting.isUnsigned(), setting.isDescending());
  }

  /** Returns a view whose scratch memory comes from this pool, and counts against its budget. */
  public Algorithms using(MemoryPool pool) {
    return view(
        setting.stream(),
        Objects.requireNonNull(pool, "pool"),
        setting.isUnsigned(),
        setting.isDescending());
  }

  /** Returns a view that compares, widens and bins integers as unsigned. */
  public Algorithms unsigned() {
    return view(setting.stream(), setting.pool(), true, setting.isDescending());
  }

  /** Returns a view that sorts from the greatest down. Equal keys still keep their order. */
  public Algorithms descending() {
    return view(setting.stream(), setting.pool(), setting.isUnsigned(), true);
  }

  private Algorithms view(
      DeviceStream stream, MemoryPool pool, boolean isUnsigned, boolean isDescending) {
    return new Algorithms(
        new Setting(setting.areas(), stream, pool, isUnsigned, isDescending), false);
  }

  /** Returns the reductions and scans of each row of a dense matrix. */
  public Aggregates byRows(long columns) {
    return new Aggregates(setting, new Segments.Rows(columns));
  }

  /**
   * Returns those of segments that start at these ascending positions, of which the last is the
   * end. Elements outside them are in no result of a reduction.
   */
  public Aggregates bySegments(DeviceArray offsets) {
    return new Aggregates(
        setting, new Segments.Offsets(Objects.requireNonNull(offsets, "offsets")));
  }

  /**
   * Returns those of each run of neighbours whose keys have equal bits. A reduction's output needs
   * the input's length, and {@link #unique} gives the keys and the count that go with it.
   */
  public Aggregates byKey(DeviceArray keys) {
    return new Aggregates(setting, new Segments.Runs(Objects.requireNonNull(keys, "keys")));
  }

  /**
   * Sorts numbers of 16 to 64 bits in place, as {@link java.util.Arrays#sort(float[])} does: -0 is
   * below 0, and NaNs are last.
   */
  public void sort(DeviceArray keys) {
    sort(keys, keys);
  }

  /** As {@link #sort(DeviceArray)}, into another array. */
  public void sort(DeviceArray keys, DeviceArray sortedKeys) {
    Checks checks =
        setting.checks("sort").reads("keys", keys).replaces("sortedKeys", sortedKeys, keys);
    new RadixSort(setting, keys, checks.number("keys", keys, 2)).sort(sortedKeys, null, null);
  }

  /** Sorts keys in place, and moves values of any type with them. Equal keys keep their order. */
  public void sortByKey(DeviceArray keys, DeviceArray values) {
    sortByKey(keys, values, keys, values);
  }

  /** As {@link #sortByKey(DeviceArray, DeviceArray)}, into other arrays. */
  public void sortByKey(
      DeviceArray keys, DeviceArray values, DeviceArray sortedKeys, DeviceArray sortedValues) {
    Checks checks =
        setting
            .checks("sortByKey")
            .reads("keys", keys)
            .reads("values", values)
            .has("values", values, keys.length())
            .replaces("sortedKeys", sortedKeys, keys)
            .replaces("sortedValues", sortedValues, values);
    new RadixSort(setting, keys, checks.number("keys", keys, 2))
        .sortPairs(values, sortedKeys, sortedValues);
  }

  /** Writes the positions from which {@link #gather} would take the keys in their sorted order. */
  public void argSort(DeviceArray keys, DeviceArray positions) {
    Checks checks =
        setting
            .checks("argSort")
            .reads("keys", keys)
            .writes("positions", positions)
            .holdsPositions("positions", positions, keys.length())
            .has("positions", positions, keys.length());
    new RadixSort(setting, keys, checks.number("keys", keys, 2)).sort(null, null, positions);
  }

  /**
   * Finds the k greatest numbers of each row, in the order of a descending sort, and their columns.
   *
   * @param k at most 1,024
   */
  public void topK(DeviceArray in, long columns, int k, DeviceArray values, DeviceArray positions) {
    BestOfRows.find(setting, true, in, columns, k, values, positions);
  }

  /** As {@link #topK}, for the least, in ascending order. */
  public void bottomK(
      DeviceArray in, long columns, int k, DeviceArray values, DeviceArray positions) {
    BestOfRows.find(setting, false, in, columns, k, values, positions);
  }

  /**
   * Copies the elements whose flags are not 0 to the start of {@code out}, in their order.
   *
   * @param out has room for all; the rest of it stays as it is
   * @param count one long, which gets their number
   */
  public void select(
      DeviceArray in, DeviceArray.OfByte flags, DeviceArray out, DeviceArray.OfLong count) {
    byFlags("select", in, flags, out, count).run(out, count, false);
  }

  /** Selects by flags, waits, and returns the count. */
  public long select(DeviceArray in, DeviceArray.OfByte flags, DeviceArray out) {
    return counted(count -> select(in, flags, out, count));
  }

  /** Selects the elements that pass a filter. */
  public void select(DeviceArray in, Filter filter, DeviceArray out, DeviceArray.OfLong count) {
    filter.over(setting, ofSelection("select", in, out, count), in).run(out, count, false);
  }

  /** Selects by a filter, waits, and returns the count. */
  public long select(DeviceArray in, Filter filter, DeviceArray out) {
    return counted(count -> select(in, filter, out, count));
  }

  /** Selects the positions of the flags that are not 0. */
  public void selectPositions(
      DeviceArray.OfByte flags, DeviceArray positions, DeviceArray.OfLong count) {
    setting
        .checks("selectPositions")
        .reads("flags", flags)
        .writes("positions", positions)
        .holdsPositions("positions", positions, flags.length())
        .hasRoom("positions", positions, flags.length())
        .writes("count", count)
        .has("count", count, 1);
    Selections.ofPositions(setting, flags, Scalar.bytesOf(positions)).run(positions, count, false);
  }

  /** Selects positions, waits, and returns the count. */
  public long selectPositions(DeviceArray.OfByte flags, DeviceArray positions) {
    return counted(count -> selectPositions(flags, positions, count));
  }

  /** Selects by flags, and puts the other elements behind, also in their order. */
  public void partition(
      DeviceArray in, DeviceArray.OfByte flags, DeviceArray out, DeviceArray.OfLong count) {
    byFlags("partition", in, flags, out, count).run(out, count, true);
  }

  /** Partitions by a filter. */
  public void partition(DeviceArray in, Filter filter, DeviceArray out, DeviceArray.OfLong count) {
    filter.over(setting, ofSelection("partition", in, out, count), in).run(out, count, true);
  }

  /** Selects the first of each run of neighbours with equal bits. */
  public void unique(DeviceArray in, DeviceArray out, DeviceArray.OfLong count) {
    var _ = ofSelection("unique", in, out, count).number("in", in, 1);
    Selections.ofRuns(setting, in, out, null, count);
  }

  /** Selects the first of each run, waits, and returns the count. */
  public long unique(DeviceArray in, DeviceArray out) {
    return counted(count -> unique(in, out, count));
  }

  /**
   * As {@link #unique(DeviceArray, DeviceArray, DeviceArray.OfLong)}, with the length of each run.
   */
  public void runLengths(
      DeviceArray in, DeviceArray out, DeviceArray.OfLong lengths, DeviceArray.OfLong count) {
    var _ =
        ofSelection("runLengths", in, out, count)
            .writes("lengths", lengths)
            .hasRoom("lengths", lengths, in.length())
            .number("in", in, 1);
    Selections.ofRuns(setting, in, out, lengths, count);
  }

  /**
   * Sets each {@code out[i]} to {@code in[positions[i]]}, or to zero bytes if there is no such
   * element.
   */
  public void gather(DeviceArray in, DeviceArray positions, DeviceArray out) {
    setting
        .checks("gather")
        .reads("in", in)
        .reads("positions", positions)
        .holdsPositions("positions", positions, 0)
        .writes("out", out)
        .isLike("out", out, in)
        .has("out", out, positions.length());
    Selections.gather(setting, in, in.length(), positions, out);
  }

  /**
   * Counts the numbers from {@code lower} to just below {@code upper}, in as many bins of equal
   * width as there are counts. The bin is {@code (x - lower) * bins / (upper - lower)} in doubles.
   */
  public void histogram(DeviceArray in, double lower, double upper, DeviceArray.OfLong counts) {
    Bins.count(setting, in, lower, upper, counts);
  }

  /**
   * Fills an array with a generator's next values, and moves it past them. Integers get all their
   * bits. Floating-point numbers lie from 0 to just below 1; halves and bfloat16s are floats cut
   * short.
   */
  public void fillUniform(DeviceArray out, Philox random) {
    Fills.fill(setting, out, random, false);
  }

  /** As {@link #fillUniform}, with normal values of mean 0 and deviation 1. */
  public void fillNormal(DeviceArray out, Philox random) {
    Fills.fill(setting, out, random, true);
  }

  private Selections byFlags(
      String method, DeviceArray in, DeviceArray flags, DeviceArray out, DeviceArray count) {
    ofSelection(method, in, out, count).reads("flags", flags).has("flags", flags, in.length());
    return Selections.byFlags(setting, in, flags, false);
  }

  private Checks ofSelection(String method, DeviceArray in, DeviceArray out, DeviceArray count) {
    return setting
        .checks(method)
        .reads("in", in)
        .writes("out", out)
        .isLike("out", out, in)
        .hasRoom("out", out, in.length())
        .writes("count", count)
        .has("count", count, 1);
  }

  private long counted(Consumer<DeviceArray.OfLong> call) {
    try (DeviceArray.OfLong count = setting.pool().on(setting.stream()).allocateLongs(1)) {
      call.accept(count);
      return count.toArray()[0];
    }
  }

  /**
   * Unloads the kernels. Queued work and recorded graphs still run. Closing a view does nothing.
   */
  @Override
  public void close() {
    if (isOwner) {
      setting.areas().close();
    }
  }
}
