package dev.warpjar.backend.fake.machine;

/**
 * How undefined values pass through one instruction. Its arrays hold slots.
 *
 * @param addresses the registers in square brackets
 * @param onlyCopies whether it moves, packs or unpacks bytes, and computes nothing from them
 * @param resultIsRead whether any instruction reads its destinations
 */
@SuppressWarnings("ArrayRecordComponent") // Flows are never compared.
public record DataFlow(
    Rule rule,
    int[] addresses,
    int[] sources,
    int[] destinations,
    boolean onlyCopies,
    boolean resultIsRead) {
  public static final DataFlow NONE =
      new DataFlow(Rule.ANY, new int[0], new int[0], new int[0], false, false);

  /** What makes a destination undefined. */
  public enum Rule {
    /** Any source is. */
    ANY,
    /** Every source is. Such instructions put values together, and padding is no bug. */
    ALL,
    /** Just one source is. Two may cancel, as when a scan subtracts its own input. */
    DIFFERENCE,
    /** The third source is, or the one of the first two that it selects. */
    SELECT,
    /** One predicate is, and the other does not settle their conjunction. */
    AND,
    /** One predicate is, and the other does not settle their disjunction. */
    OR,
    /** The memory that it reads is. The sources go to memory. */
    MEMORY
  }
}
