package dev.warpjar.backend.fake.machine;

import dev.warpjar.backend.fake.code.SharedLayout;
import dev.warpjar.backend.fake.decode.Lanes;
import dev.warpjar.backend.fake.memory.Page;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The shared addresses that a register held at its last use, and what they have in common. */
public final class AddressPattern {
  private static final int HALF = Lanes.COUNT / 2;

  public final int[] addresses = new int[Lanes.COUNT];
  public Page page;

  /** Whether the observer takes further reads at these addresses, in this stretch, as repeats. */
  public boolean isSeen;

  public @Nullable Repeats repeats;

  /** The observer's short way to hear of a read that differs from its last only by a bias. */
  public interface Repeats {
    /** Returns false to hear of it in full. */
    boolean tryRepeat(int position, int bias, int bytes);
  }

  private final long[] seen = new long[Lanes.COUNT];
  private int lowest;
  private int highest;
  private int differingBits;
  private boolean halvesAreUniform = true;
  private boolean halvesAreDense;

  // What follows repeats what the fields above lead to. Following them is most of a read's time.
  private byte[] bytes;
  private long base;
  private long leastOffset = Long.MAX_VALUE;
  private long mostOffset;
  private int lowHalf;
  private int highHalf;

  AddressPattern(Page page) {
    this.page = page;
    bytes = page.bytes;
  }

  void update(long[] register) {
    isSeen = false;
    if (!Arrays.equals(register, seen)) {
      analyze(register);
    }
  }

  private void analyze(long[] register) {
    System.arraycopy(register, 0, seen, 0, Lanes.COUNT);
    int first = (int) register[0];
    int least = first;
    int most = first;
    int differing = 0;
    int offUniform = 0;
    int offDense = 0;
    for (int lane = 0; lane < Lanes.COUNT; lane++) {
      int address = (int) register[lane];
      addresses[lane] = address;
      least = Math.min(least, address);
      most = Math.max(most, address);
      differing |= address ^ first;
      int distance = address - (int) register[lane & HALF];
      offUniform |= distance;
      offDense |= distance - lane % HALF * Integer.BYTES;
    }
    lowest = least;
    highest = most;
    differingBits = differing;
    halvesAreUniform = offUniform == 0;
    halvesAreDense = offDense == 0;
    lowHalf = first;
    highHalf = addresses[HALF];
    aimAt(page);
  }

  /** Finds the array that the addresses plus an offset are in or near, if there is one. */
  void aim(long offset, Page[] arrays) {
    long variable = SharedLayout.variableAt(lowest + offset);
    if (variable < arrays.length) {
      aimAt(arrays[(int) variable]);
    }
  }

  private void aimAt(Page target) {
    isSeen = false;
    page = target;
    bytes = target.bytes;
    base = target.base;
    leastOffset = base - lowest;
    mostOffset = base + bytes.length - highest;
  }

  /** Tells whether every address plus an offset is that of an aligned access within the array. */
  boolean fits(long offset, int size) {
    return offset >= leastOffset
        && offset <= mostOffset - size
        && (((offset - leastOffset) | differingBits) & (size - 1)) == 0;
  }

  /** Returns what turns an address into a position in the array, given an offset that fits. */
  int biasOf(long offset) {
    return (int) (offset - base);
  }

  /** Reads the word at each address plus a bias. Lanes mostly read one word, or a row of them. */
  void readWords(int bias, float[] values) {
    if (halvesAreUniform) {
      float low = Page.getFloat(bytes, lowHalf + bias);
      float high = Page.getFloat(bytes, highHalf + bias);
      for (int lane = 0; lane < HALF; lane++) {
        values[lane] = low;
        values[HALF + lane] = high;
      }
    } else if (halvesAreDense) {
      readRow(bytes, lowHalf + bias, values, 0);
      readRow(bytes, highHalf + bias, values, HALF);
    } else {
      for (int lane = 0; lane < Lanes.COUNT; lane++) {
        values[lane] = Page.getFloat(bytes, addresses[lane] + bias);
      }
    }
  }

  private static void readRow(byte[] from, int start, float[] values, int firstLane) {
    for (int i = 0; i < HALF; i++) {
      values[firstLane + i] = Page.getFloat(from, start + i * Integer.BYTES);
    }
  }
}
