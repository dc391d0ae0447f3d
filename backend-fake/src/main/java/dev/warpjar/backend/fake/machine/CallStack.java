package dev.warpjar.backend.fake.machine;

import dev.warpjar.backend.fake.machine.Callee.Place;
import dev.warpjar.backend.fake.memory.HeapBudget;
import dev.warpjar.backend.fake.memory.Page;
import dev.warpjar.backend.fake.memory.Space;
import dev.warpjar.fake.Finding.Kind;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The local memory and the calls of a warp's lanes, whose stacks lie side by side in one page.
 *
 * <p>A callee's slots normally lie above its caller's. Where they do not, as in recursion, the call
 * saves every slot from the callee's first to the caller's last.
 */
public final class CallStack {
  /** What a thread may use beyond its static need. A GPU allows 1 KiB unless it is told more. */
  private static final int RECURSION_BYTES = 64 << 10;

  private static final int RETURN_ADDRESS_BYTES = 16;
  private static final int STRIDE_UNIT = 64;
  private static final long[] NOTHING = {};

  private final Warp warp;
  private final Program program;
  private final long[] framePointers;
  private final int[] tops = new int[Warp.COUNT];
  private final @Nullable Frame[] frames = new Frame[Warp.COUNT];
  private Page page = new Page(Space.LOCAL, 0, 0);
  private int stride;
  private int mostOverhead;

  /** A call instruction, in the terms of the function that holds it. */
  public record Site(int callerEndSlot, List<Place> arguments, List<Place> results) {}

  @SuppressWarnings("ArrayRecordComponent") // Frames are never compared.
  private record Frame(
      @Nullable Frame caller,
      Site site,
      Callee callee,
      int position,
      int callerFrame,
      int callerTop,
      int overheadBytes,
      long[] saved) {}

  CallStack(Warp warp) {
    this.warp = warp;
    program = warp.block.grid.program;
    framePointers = warp.register(Program.FRAME);
    makeRoom(program.kernel().frameBytes());
  }

  void start() {
    Arrays.fill(framePointers, 0);
    Arrays.fill(tops, program.kernel().frameBytes());
    Arrays.fill(frames, null);
    page.defined.clear();
  }

  Page page() {
    return page;
  }

  /** Returns the first local address that a lane may not use. */
  public int top(int lane) {
    return tops[lane];
  }

  int offsetOf(int lane, int address) {
    return lane * stride + address;
  }

  /** Enters a function for one lane, which the caller must then send there. */
  public void call(int lane, Site site, Callee callee) {
    Frame caller = frames[lane];
    long[] arguments = readSlots(lane, site.arguments());
    int savedCount = Math.max(0, site.callerEndSlot() - callee.firstSlot());
    long[] saved = savedCount == 0 ? NOTHING : new long[savedCount];
    for (int i = 0; i < saved.length; i++) {
      saved[i] = warp.register(callee.firstSlot() + i)[lane];
    }
    int overhead = (caller == null ? 0 : caller.overheadBytes) + RETURN_ADDRESS_BYTES + savedCount;
    int callerFrame = (int) framePointers[lane];
    frames[lane] =
        new Frame(caller, site, callee, warp.position(), callerFrame, tops[lane], overhead, saved);
    int frame;
    try {
      reserveFrames(overhead);
      frame = allocate(lane, callee.frameBytes(), program.frameAlignment());
    } catch (HeapBudget.Exhausted e) {
      throw warp.fault(
          Kind.STACK_OVERFLOW,
          lane,
          "needs more stack than the JVM's heap has for every thread. Bound the recursion, or raise -Xmx");
    }
    framePointers[lane] = frame;
    copy(lane, site.arguments(), callerFrame, arguments, callee.parameters(), frame);
  }

  /** Accounts for the frames themselves, which take a long for each byte of their overhead. */
  private void reserveFrames(int overhead) {
    if (overhead > mostOverhead) {
      warp.block.grid.reserve((long) (overhead - mostOverhead) * Long.BYTES * Warp.COUNT);
      mostOverhead = overhead;
    }
  }

  /** Leaves a function for one lane, and returns the position to send it to. */
  public int leave(int lane) {
    Frame frame = Objects.requireNonNull(frames[lane]);
    List<Place> results = frame.site.results().isEmpty() ? List.of() : frame.callee.results();
    long[] values = readSlots(lane, results);
    for (int i = 0; i < frame.saved.length; i++) {
      warp.register(frame.callee.firstSlot() + i)[lane] = frame.saved[i];
      warp.undefined.set(frame.callee.firstSlot() + i, 1 << lane, 0);
    }
    copy(lane, results, (int) framePointers[lane], values, frame.site.results(), frame.callerFrame);
    frames[lane] = frame.caller;
    framePointers[lane] = frame.callerFrame;
    tops[lane] = frame.callerTop;
    return frame.position + 1;
  }

  /** Extends a lane's frame by some undefined bytes, and returns their address. */
  public int allocate(int lane, long bytes, int alignment) {
    long address = Math.ceilDiv((long) tops[lane], alignment) * alignment;
    Frame frame = frames[lane];
    long room = program.stackBytes() + RECURSION_BYTES - (frame == null ? 0L : frame.overheadBytes);
    if (bytes < 0 || bytes > room - address) {
      throw warp.fault(
          Kind.STACK_OVERFLOW,
          lane,
          "needs more than %d bytes of stack. Bound the recursion"
              .formatted(program.stackBytes() + RECURSION_BYTES));
    }
    tops[lane] = (int) (address + bytes);
    makeRoom(tops[lane]);
    page.defined.setRange(offsetOf(lane, (int) address), (int) bytes, false);
    return (int) address;
  }

  /** Gives back what {@link #allocate} has added to a lane's frame since it had this top. */
  public void shrink(int lane, long top) {
    tops[lane] = Math.clamp(top, (int) framePointers[lane], tops[lane]);
  }

  private void makeRoom(int bytes) {
    if (bytes <= stride) {
      return;
    }
    int wider = Math.ceilDiv(Math.max(bytes, 2 * stride), STRIDE_UNIT) * STRIDE_UNIT;
    warp.block.grid.reserve((long) (wider - stride) * Warp.COUNT);
    Page grown = new Page(Space.LOCAL, 0, wider * Warp.COUNT);
    for (int lane = 0; lane < Warp.COUNT; lane++) {
      System.arraycopy(page.bytes, lane * stride, grown.bytes, lane * wider, stride);
      grown.defined.copyRange(lane * wider, page.defined, lane * stride, stride);
    }
    page = grown;
    stride = wider;
  }

  /** Reads the places that are slots before anything is written, since slots may overlap. */
  private long[] readSlots(int lane, List<Place> places) {
    long[] values = NOTHING;
    for (int i = 0; i < places.size(); i++) {
      if (places.get(i).isSlot()) {
        values = values.length == 0 ? new long[places.size()] : values;
        values[i] = read(lane, places.get(i));
      }
    }
    return values;
  }

  private void copy(
      int lane, List<Place> from, int fromFrame, long[] slotValues, List<Place> to, int toFrame) {
    for (int i = 0; i < to.size(); i++) {
      Place source = from.get(i);
      Place target = to.get(i);
      if (source.isSlot() || target.isSlot()) {
        write(
            lane, toFrame, target, source.isSlot() ? slotValues[i] : read(lane, fromFrame, source));
      } else {
        int sourceOffset = offsetOf(lane, fromFrame + source.index());
        int targetOffset = offsetOf(lane, toFrame + target.index());
        int bytes = Math.min(source.bytes(), target.bytes());
        System.arraycopy(page.bytes, sourceOffset, page.bytes, targetOffset, bytes);
        page.defined.copyRange(targetOffset, page.defined, sourceOffset, bytes);
      }
    }
  }

  /** Reads a scalar in a lane's current frame or slots. */
  public long read(int lane, Place place) {
    return read(lane, (int) framePointers[lane], place);
  }

  private long read(int lane, int frame, Place place) {
    return place.isSlot()
        ? warp.register(place.index())[lane]
        : page.get(offsetOf(lane, frame + place.index()), scalarBytes(place));
  }

  /** Writes a scalar in a lane's current frame or slots. */
  public void write(int lane, Place place, long value) {
    write(lane, (int) framePointers[lane], place, value);
  }

  private void write(int lane, int frame, Place place, long value) {
    if (place.isSlot()) {
      warp.register(place.index())[lane] = value;
      warp.undefined.set(place.index(), 1 << lane, 0);
    } else {
      int offset = offsetOf(lane, frame + place.index());
      page.put(offset, scalarBytes(place), value);
      page.defined.setRange(offset, scalarBytes(place), true);
    }
  }

  private static int scalarBytes(Place place) {
    return Integer.highestOneBit(Math.clamp(place.bytes(), 1, Long.BYTES));
  }

  /** Returns the positions of a lane's innermost calls. */
  List<Integer> callPositions(int lane, int most) {
    List<Integer> positions = new ArrayList<>();
    for (Frame at = frames[lane]; at != null && positions.size() < most; at = at.caller) {
      positions.add(at.position);
    }
    return positions;
  }
}
