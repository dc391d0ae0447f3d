package dev.warpjar.algorithms;

import dev.warpjar.DeviceArray;

/**
 * Reductions and scans of an array's segments. {@link Algorithms} takes the whole array as one.
 *
 * <p>A reduction writes one element for each segment. A scan writes one for each element, and may
 * be given its input as its output. Floating-point results have the same bits on every run.
 */
public sealed class Aggregates permits Algorithms {
  final Setting setting;
  private final Segments segments;

  Aggregates(Setting setting, Segments segments) {
    this.setting = setting;
    this.segments = segments;
  }

  /**
   * Sums ints, longs, floats or doubles into their own type, ints into longs, or halves and
   * bfloat16s into floats. Integers wrap around.
   */
  public final void sum(DeviceArray in, DeviceArray out) {
    Checks checks = ofReduction("sum", in, "out", out);
    new Scans(setting, Monoid.sum(setting, checks, in, out), segments, in, out, null).reduce();
  }

  /**
   * Finds the least number as {@link Math#min} does: a NaN wins, and -0 is below 0. Of none, it is
   * the type's greatest.
   */
  public final void min(DeviceArray in, DeviceArray out) {
    extreme("min", false, in, out);
  }

  /** As {@link #min}, for the greatest. */
  public final void max(DeviceArray in, DeviceArray out) {
    extreme("max", true, in, out);
  }

  /**
   * Finds the first position of {@link #min}, as an int or a long. It counts from the start of a
   * row, and otherwise from that of the array. It is -1 for an empty segment.
   */
  public final void argMin(DeviceArray in, DeviceArray positions) {
    position("argMin", false, in, positions);
  }

  /** As {@link #argMin}, for the greatest. */
  public final void argMax(DeviceArray in, DeviceArray positions) {
    position("argMax", true, in, positions);
  }

  /** Combines the elements in their order. An empty segment gives the operator's identity. */
  public final void reduce(Operator operator, DeviceArray in, DeviceArray out) {
    Checks checks = ofReduction("reduce", in, "out", out);
    new Scans(setting, operator.over(checks, in, out), segments, in, out, null).reduce();
  }

  /** Writes the sum up to each element, in the types of {@link #sum}. */
  public final void inclusiveSum(DeviceArray in, DeviceArray out) {
    scan(Monoid.sum(setting, ofScan("inclusiveSum", in, out), in, out), false, in, out);
  }

  /** Writes the sum before each element, from 0 on. */
  public final void exclusiveSum(DeviceArray in, DeviceArray out) {
    scan(Monoid.sum(setting, ofScan("exclusiveSum", in, out), in, out), true, in, out);
  }

  /** Writes the {@link #min} up to each element. */
  public final void inclusiveMin(DeviceArray in, DeviceArray out) {
    Scalar type = ofScan("inclusiveMin", in, out).isLike("out", out, in).number("in", in, 2);
    scan(Monoid.extreme(setting, type, false), false, in, out);
  }

  /** Writes the {@link #max} up to each element. */
  public final void inclusiveMax(DeviceArray in, DeviceArray out) {
    Scalar type = ofScan("inclusiveMax", in, out).isLike("out", out, in).number("in", in, 2);
    scan(Monoid.extreme(setting, type, true), false, in, out);
  }

  /** Combines the elements up to each one. */
  public final void inclusiveScan(Operator operator, DeviceArray in, DeviceArray out) {
    scan(operator.over(ofScan("inclusiveScan", in, out), in, out), false, in, out);
  }

  /** Combines the elements before each one, from the operator's identity on. */
  public final void exclusiveScan(Operator operator, DeviceArray in, DeviceArray out) {
    scan(operator.over(ofScan("exclusiveScan", in, out), in, out), true, in, out);
  }

  private void scan(Monoid monoid, boolean isExclusive, DeviceArray in, DeviceArray out) {
    new Scans(setting, monoid, segments, in, out, null).scan(isExclusive);
  }

  private void extreme(String method, boolean isGreatest, DeviceArray in, DeviceArray out) {
    Scalar type = ofReduction(method, in, "out", out).isLike("out", out, in).number("in", in, 2);
    new Scans(setting, Monoid.extreme(setting, type, isGreatest), segments, in, out, null).reduce();
  }

  private void position(String method, boolean isGreatest, DeviceArray in, DeviceArray positions) {
    Checks checks = ofReduction(method, in, "positions", positions);
    long among = segments instanceof Segments.Rows rows ? rows.columns() : in.length();
    Scalar type = checks.holdsPositions("positions", positions, among).number("in", in, 2);
    new Scans(setting, Monoid.extreme(setting, type, isGreatest), segments, in, null, positions)
        .reduce();
  }

  private Checks ofReduction(String method, DeviceArray in, String name, DeviceArray out) {
    Checks checks = setting.checks(method).reads("in", in);
    long results = segments.check(checks, in.length());
    checks.writes(name, out);
    return segments instanceof Segments.Runs
        ? checks.hasRoom(name, out, results)
        : checks.has(name, out, results);
  }

  private Checks ofScan(String method, DeviceArray in, DeviceArray out) {
    Checks checks = setting.checks(method).reads("in", in);
    var _ = segments.check(checks, in.length());
    return checks.mayOverwrite("out", out, in).has("out", out, in.length());
  }
}
