package dev.warpjar.backend.fake.code;

import dev.warpjar.backend.fake.decode.Lanes;
import java.util.Arrays;
import java.util.List;
import java.util.Set;

/**
 * A kernel, linked with every function that it may call. All its launches share it.
 *
 * @param slots how a warp comes by each of its registers
 * @param frameAlignment what every frame's address is a multiple of
 * @param stackBytes the most stack that a thread needs on a GPU, without recursion and alloca
 * @param localBytes the local arrays of all its functions
 * @param registerWords an estimate of the 32-bit registers that a thread needs on a GPU
 * @param isAsynchronous whether it has bulk copies, warpgroups' products or counted stores
 * @param systemCalls the functions of the driver that it may call
 */
public record Program(
    Code code,
    Callee kernel,
    List<Slot> slots,
    SharedLayout shared,
    int frameAlignment,
    int stackBytes,
    int localBytes,
    int registerWords,
    boolean isAsynchronous,
    Set<String> systemCalls,
    PointerOrigins pointerOrigins) {
  /** The slot of each lane's frame pointer. */
  public static final int FRAME = 0;

  public static final int CARRY = 1;

  /** The slot of {@code _}. */
  public static final int SINK = 2;

  /** The slot for addresses that the machine itself has worked out. */
  public static final int ADDRESSES = 3;

  public static final int RESERVED_SLOTS = 4;

  /** Tells which of the kernel's parameters the address of the step at a position comes from. */
  public interface PointerOrigins {
    AddressSources at(int position);
  }

  /** The values of a special register. */
  public interface LaneValues {
    void fill(Lanes warp, long[] values);

    /** Tells whether a warp that is reused for another block needs them anew. */
    default boolean dependsOnBlock() {
      return true;
    }
  }

  /** Where one slot's 32 values come from. */
  public sealed interface Slot {
    /** Instructions write it. */
    record Plain() implements Slot {}

    /** It is set when a warp starts. */
    record Special(LaneValues value) implements Slot {}

    /** It never changes, and all warps share one array. */
    final class Constant implements Slot {
      public final long[] values = new long[Lanes.COUNT];

      public Constant(long value) {
        Arrays.fill(values, value);
      }
    }
  }
}
