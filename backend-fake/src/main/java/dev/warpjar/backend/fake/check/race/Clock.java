package dev.warpjar.backend.fake.check.race;

import java.util.Arrays;

/**
 * An immutable vector clock, as a trie with five bits of the key to a level. A node's time holds
 * for all keys below it, so one node stands for a whole block or warp. Clocks share their nodes,
 * and a join visits only those that differ: a chain through a million blocks stays linear.
 */
public final class Clock {
  static final int LEVEL_BITS = 5;
  private static final int DIGIT = (1 << LEVEL_BITS) - 1;
  private static final Clock[] NO_CHILDREN = {};

  public static final Clock ZERO = new Clock(0, NO_CHILDREN);

  private final int time;
  private final Clock[] children;

  private Clock(int time, Clock[] children) {
    this.time = time;
    this.children = children;
  }

  /** Returns the clock that has one time for every key. */
  static Clock all(int time) {
    return new Clock(time, NO_CHILDREN);
  }

  /** Returns the clock of one level that has a time for the digits in a mask. */
  static Clock some(int digits, int time) {
    Clock leaf = all(time);
    Clock[] children = new Clock[Integer.SIZE - Integer.numberOfLeadingZeros(digits)];
    for (int digit = 0; digit < children.length; digit++) {
      children[digit] = (digits >>> digit & 1) != 0 ? leaf : ZERO;
    }
    return new Clock(0, children);
  }

  /** Returns this clock, moved below a prefix of some levels. */
  Clock under(long prefix, int levels) {
    Clock node = this;
    for (int level = 0; level < levels; level++) {
      int digit = (int) (prefix >>> (level * LEVEL_BITS)) & DIGIT;
      Clock[] path = new Clock[digit + 1];
      Arrays.fill(path, ZERO);
      path[digit] = node;
      node = new Clock(0, path);
    }
    return node;
  }

  int timeOf(long key, int levels) {
    Clock node = this;
    int latest = time;
    for (int level = levels - 1; level >= 0 && node.children.length > 0; level--) {
      node = node.child((int) (key >>> (level * LEVEL_BITS)) & DIGIT);
      latest = Math.max(latest, node.time);
    }
    return latest;
  }

  private Clock child(int digit) {
    return digit < children.length ? children[digit] : ZERO;
  }

  /** Returns the later time for each key, in one of the two clocks themselves where it can. */
  public Clock join(Clock other) {
    if (other == this || other == ZERO) {
      return this;
    }
    if (this == ZERO) {
      return other;
    }
    boolean isThis = time >= other.time;
    boolean isOther = other.time >= time;
    int width = Math.max(children.length, other.children.length);
    Clock[] joined = width == 0 ? NO_CHILDREN : new Clock[width];
    for (int digit = 0; digit < width; digit++) {
      joined[digit] = child(digit).join(other.child(digit));
      isThis &= joined[digit] == child(digit);
      isOther &= joined[digit] == other.child(digit);
    }
    return isThis ? this : isOther ? other : new Clock(Math.max(time, other.time), joined);
  }
}
