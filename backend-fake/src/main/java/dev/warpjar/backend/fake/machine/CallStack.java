package dev.warpjar.backend.fake.machine;

import dev.warpjar.backend.fake.code.Callee;
import dev.warpjar.backend.fake.code.Callee.Place;
import dev.warpjar.backend.fake.code.Program;
import dev.warpjar.backend.fake.decode.Lanes;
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

  private static final int RETURN_ADDRESS_BYTES = 16;
  private static final int STRIDE_UNIT = 64;
  private static final int MAX_STRIDE = 16 << 20;
  private static final long[] NOTHING = {};

  private final Owner warp;
  private final Grid grid;
  private final Program program;
  private final long[] framePointers;
  private final int[] tops = new int[Lanes.COUNT];

  /** What each lane would have taken of its stack on a GPU. */
  private final long[] gpuBytes = new long[Lanes.COUNT];

  private final @Nullable Frame[] frames = new Frame[Lanes.COUNT];
  private Page page = new Page(Space.LOCAL, 0, 0);
  private int stride;
  private int mostOverhead;
  private boolean isUsed = true;

  /** The threads whose stacks these are. */
  public interface Owner {
    long[] register(int slot);

    /** Returns the position of the step that is running. */
    int position();

    /** Hears that a call or a return has written a lane's slot. */
    void onSet(int slot, int lane);

    Fault fault(Kind kind, int lane, String deed);
  }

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
      long callerGpuBytes,
      int overheadBytes,
      long[] saved) {}

  CallStack(Owner warp, Grid grid, long[] framePointers) {
    this.warp = warp;
    this.grid = grid;
    this.framePointers = framePointers;
    program = grid.program;
    makeRoom(program.kernel().frameBytes());
  }

  void start() {
    if (isUsed) {
      Arrays.fill(framePointers, 0);
      Arrays.fill(tops, program.kernel().frameBytes());
      Arrays.fill(gpuBytes, program.kernel().gpuFrameBytes());
      Arrays.fill(frames, null);
      page.fill(0, page.bytes.length, Page.POISON);
      page.defined.clear();
      isUsed = stride > 0;
    }
  }

  Page page() {
    return page;
  }

  /** Returns the first local address that a lane may not use. */
  public int top(int lane) {
    return tops[lane];
  }

  public int offsetOf(int lane, int address) {
    return lane * stride + address;
  }

  /** Enters a function for one lane, which the caller must then send there. */
  public void call(int lane, Site site, Callee callee) {
    Frame caller = frames[lane];
    long callerGpuBytes = gpuBytes[lane];
    take(lane, callee.gpuFrameBytes());
    long[] arguments = readSlots(lane, site.arguments());
    int savedCount = Math.max(0, site.callerEndSlot() - callee.firstSlot());
    long[] saved = savedCount == 0 ? NOTHING : new long[savedCount];
    for (int i = 0; i < saved.length; i++) {
      saved[i] = warp.register(callee.firstSlot() + i)[lane];
    }
    int overhead = (caller == null ? 0 : caller.overheadBytes) + RETURN_ADDRESS_BYTES + savedCount;
    int callerFrame = (int) framePointers[lane];
    frames[lane] =
        new Frame(
            caller,
            site,
            callee,
            warp.position(),
            callerFrame,
            tops[lane],
            callerGpuBytes,
            overhead,
            saved);
    int frame;
    try {
      reserveFrames(overhead);
      frame = extend(lane, callee.frameBytes(), program.frameAlignment());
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
      grid.reserve((long) (overhead - mostOverhead) * Long.BYTES * Lanes.COUNT);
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
      warp.onSet(frame.callee.firstSlot() + i, lane);
    }
    copy(lane, results, (int) framePointers[lane], values, frame.site.results(), frame.callerFrame);
    frames[lane] = frame.caller;
    framePointers[lane] = frame.callerFrame;
    tops[lane] = frame.callerTop;
    gpuBytes[lane] = frame.callerGpuBytes;
    return frame.position + 1;
  }

  /** Extends a lane's frame by some undefined bytes, and returns their address. */
  public int allocate(int lane, long bytes, int alignment) {
    int before = tops[lane];
    take(lane, bytes);
    int address = extend(lane, bytes, alignment);
    take(lane, address - before);
    return address;
  }

  /** A GPU makes room for what ptxas can foresee, so its limit binds only recursion and alloca. */
  private void take(int lane, long bytes) {
    isUsed = true;
    GridRequest.Limits limits = grid.request.limits();
    long room =
        limits.stackBytes()
            + (program.stackBytes() > limits.stackBytes() ? program.stackBytes() : 0);
    if (bytes < 0 || bytes > room - gpuBytes[lane]) {
      throw warp.fault(
          Kind.STACK_OVERFLOW,
          lane,
          "needs more than the %d bytes of stack that a thread has%s. Bound the recursion or the alloca, or raise DeviceLimit.STACK_BYTES (--stack)"
              .formatted(
                  room, limits.areFramesEstimated() ? ", by an estimate of its frames" : ""));
    }
    gpuBytes[lane] += bytes;
  }

  private int extend(int lane, long bytes, int alignment) {
    int address = Math.ceilDiv(tops[lane], alignment) * alignment;
    if (address + bytes > MAX_STRIDE) {
      throw HeapBudget.EXHAUSTED;
    }
    tops[lane] = (int) (address + bytes);
    makeRoom(tops[lane]);
    page.fill(offsetOf(lane, address), (int) bytes, Page.POISON);
    page.defined.setRange(offsetOf(lane, address), (int) bytes, false);
    return address;
  }

  /** Gives back what {@link #allocate} has added to a lane's frame since it had this top. */
  public void shrink(int lane, long top) {
    int lower = Math.clamp(top, (int) framePointers[lane], tops[lane]);
    gpuBytes[lane] -= tops[lane] - lower;
    tops[lane] = lower;
  }

  private void makeRoom(int bytes) {
    if (bytes <= stride) {
      return;
    }
    int wider = Math.ceilDiv(Math.max(bytes, 2 * stride), STRIDE_UNIT) * STRIDE_UNIT;
    grid.reserve((long) (wider - stride) * Lanes.COUNT);
    Page grown = new Page(Space.LOCAL, 0, wider * Lanes.COUNT);
    for (int lane = 0; lane < Lanes.COUNT; lane++) {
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
      warp.onSet(place.index(), lane);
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
