package dev.warpjar.backend.fake.effect;

import dev.warpjar.backend.fake.code.Access;
import dev.warpjar.backend.fake.machine.CopyStage;
import dev.warpjar.backend.fake.machine.PendingCopies;
import dev.warpjar.backend.fake.machine.Places;
import dev.warpjar.backend.fake.machine.Warp;
import dev.warpjar.backend.fake.memory.Allocation;
import dev.warpjar.backend.fake.memory.Page;
import dev.warpjar.backend.fake.memory.Space;
import dev.warpjar.fake.Finding.Kind;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The bytes of one {@code cp.async}, from when a warp's lanes read them until they land. */
final class CopyInFlight implements PendingCopies.Landing {
  /** The source of a lane that reads nothing. */
  static final long ZEROS = -Allocation.PAGE_BYTES;

  private final Warp warp;
  private final int position;
  private final int bytes;
  private final byte[] data;
  private final long[] destinations = new long[Warp.COUNT];
  private final long[] sources = new long[Warp.COUNT];
  private final @Nullable Page[] sourcePages = new Page[Warp.COUNT];

  CopyInFlight(Warp warp, int bytes) {
    this.warp = warp;
    this.bytes = bytes;
    position = warp.position();
    data = new byte[Warp.COUNT * bytes];
  }

  void aim(int lane, long destination, long source) {
    destinations[lane] = destination;
    sources[lane] = source;
  }

  /** Reads a lane's first bytes. The rest stay zeros. */
  void readPart(Access from, int lane, int length) {
    warp.memory.requireAligned(from, lane, bytes);
    for (int i = 0; i < length; i++) {
      data[lane * bytes + i] = (byte) warp.memory.load(from.plus(i), lane, 1);
    }
  }

  void read(Access from, int lanes) {
    warp.memory.access(
        from,
        Access.Mode.READ,
        bytes,
        lanes,
        (_, page, offsets, group) -> {
          for (int rest = group; rest != 0; rest &= rest - 1) {
            int lane = Integer.numberOfTrailingZeros(rest);
            System.arraycopy(page.bytes, offsets[lane], data, lane * bytes, bytes);
            sourcePages[lane] = page.space == Space.GLOBAL ? page : null;
          }
          return 0;
        });
  }

  void start(int lanes) {
    toShared(lanes, CopyStage.STARTS);
    warp.copies.add(lanes, this);
  }

  @Override
  public void land(int lanes, CopyStage stage) {
    for (int rest = lanes; rest != 0; rest &= rest - 1) {
      int lane = Integer.numberOfTrailingZeros(rest);
      Page source = sourcePages[lane];
      if (source != null && differs(lane, source, (int) (sources[lane] - source.base))) {
        warp.report(
            Kind.DATA_RACE,
            lane,
            position,
            () ->
                "ends %s, which %s that have been written since it started. Wait for the copy before its source changes"
                    .formatted(
                        warp.block.grid.describe(position),
                        Places.deed(
                            warp, lane, Access.Mode.READ, bytes, Space.GLOBAL, sources[lane])));
      }
    }
    toShared(lanes, stage);
  }

  private void toShared(int lanes, CopyStage stage) {
    warp.memory.copy(
        warp.memory.at(Space.SHARED, destinations),
        bytes,
        lanes,
        sources,
        stage,
        (_, page, offsets, group) -> {
          int changed = 0;
          for (int rest = group; rest != 0; rest &= rest - 1) {
            int lane = Integer.numberOfTrailingZeros(rest);
            changed |= differs(lane, page, offsets[lane]) ? 1 << lane : 0;
            if (stage != CopyStage.STARTS) {
              System.arraycopy(data, lane * bytes, page.bytes, offsets[lane], bytes);
            }
          }
          return changed;
        });
  }

  private boolean differs(int lane, Page page, int offset) {
    return !Arrays.equals(
        data, lane * bytes, (lane + 1) * bytes, page.bytes, offset, offset + bytes);
  }
}
