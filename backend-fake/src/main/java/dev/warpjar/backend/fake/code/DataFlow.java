package dev.warpjar.backend.fake.code;

import java.util.List;

/**
 * How undefined values pass through one instruction.
 *
 * @param addresses the slots of the registers in square brackets
 * @param elementBits for {@link Rule#ELEMENTS}, the size of each number in a destination
 * @param resultIsRead whether any instruction reads its destinations
 */
public record DataFlow(
    Rule rule,
    List<Integer> addresses,
    List<Value> sources,
    List<Value> destinations,
    int elementBits,
    boolean resultIsRead) {
  public static final DataFlow NONE =
      new DataFlow(Rule.ANY, List.of(), List.of(), List.of(), 0, false);

  /**
   * A register, or a number in the text.
   *
   * @param bits the mask of the register's bits, or those of the number
   * @param steers whether it chooses among the other sources' bits, as a shift's count does
   */
  public record Value(int slot, long bits, boolean steers) {
    public static final int NUMBER = -1;

    public boolean isRegister() {
      return slot != NUMBER;
    }
  }

  /** Which bits of a destination are undefined. */
  public enum Rule {
    /** All, if any bit of a source is. */
    ANY,
    /** Those that change with the sources' undefined bits, which it only moves or masks. */
    BITS,
    /** As {@link #BITS}, where it puts values side by side. A gap among them is no bug. */
    PACK,
    /** As {@link #PACK} if room has been cleared for the other value, as in a bit field. */
    INSERT,
    /** As {@link #BITS}, where it computes from them. */
    LOGIC,
    /** The sources' own, and those that a carry from them may reach. */
    SUM,
    /** As {@link #SUM}, but two undefined values cancel, as when a scan takes its input off. */
    DIFFERENCE,
    /** All from the lowest that changes. A product with zero has none. */
    PRODUCT,
    /** Each of its numbers that changes, such as one half of a pair. */
    ELEMENTS,
    /** As {@link #ELEMENTS}, with sources in all lanes: a row of A spoils only that row of D. */
    MATRIX,
    /** All, unless the two integers differ in a defined bit. */
    EQUALITY,
    /** All, unless the two integers differ in a defined bit above every undefined one. */
    ORDER,
    /** Those of the first source in the lane that it names, or all if that lane is absent. */
    SHUFFLE,
    /** Those that change with the group's undefined predicates. */
    VOTE,
    /** All, if any bit of the first source is in any lane of the group. */
    GROUP,
    /** Those of the rows and columns that are spoiled, once the warpgroup has met. */
    WARPGROUP,
    /** Those of the memory that it updates. */
    ATOMIC;

    /** Tells whether the result is known only once the lanes have met. */
    public boolean isCollective() {
      return this == MATRIX || this == SHUFFLE || this == VOTE || this == GROUP;
    }
  }
}
