package dev.warpjar.backend.fake.machine;

import static java.util.Objects.requireNonNull;

import dev.warpjar.backend.fake.code.Access.Mode;
import dev.warpjar.backend.fake.memory.Page;
import dev.warpjar.backend.fake.memory.Space;
import dev.warpjar.fake.Finding.Kind;

/** A warp's way to memory for asynchronous operations, which move whole ranges for one lane. */
public final class AsyncPort {
  private final Threads warp;
  private final Locator locator;

  /** Moves the part of a range that lies in one page. */
  public interface Mover {
    void move(Page page, int offset, int length, int bytesBefore);
  }

  /** A place in the shared memory of some block of the cluster. */
  public record Place(Block owner, Page page, int offset) {}

  AsyncPort(Threads warp) {
    this.warp = warp;
    locator = new Locator(warp);
  }

  /** Finds a range of shared memory, or faults. */
  public Place locate(int lane, Mode mode, long address, int length) {
    Page page = locator.pageOf(Space.SHARED, address, mode, length, lane);
    long offset = address - locator.rankBits(address) - page.base;
    if (offset < 0 || offset + length > page.bytes.length) {
      throw locator.refusal(Kind.OUT_OF_BOUNDS, lane, mode, length, Space.SHARED, address);
    }
    return new Place(requireNonNull(warp.block.ownerOf(address)), page, (int) offset);
  }

  /**
   * Locates, moves and tells of a range in any space but the local one. {@link
   * AsyncObserver#onAccess} explains the unit.
   */
  public void access(
      int lane, Mode mode, Space space, long address, int length, int unit, Mover mover) {
    if (space == Space.SHARED) {
      Place place = locate(lane, mode, address, length);
      move(mode, place.page, place.offset, length, 0, unit, mover);
      return;
    }
    for (int done = 0; done < length; ) {
      Page page = locator.pageOf(space, address + done, mode, length - done, lane);
      long offset = address + done - page.base;
      int piece = (int) Math.min(length - done, page.bytes.length - offset);
      if (offset < 0 || piece <= 0) {
        throw locator.refusal(Kind.OUT_OF_BOUNDS, lane, mode, length, space, address);
      }
      synchronized (page) {
        move(mode, page, (int) offset, piece, done, unit, mover);
      }
      done += piece;
    }
  }

  /** Reads a range into an array, from an index. */
  public void read(
      int lane, Space space, long address, int length, int unit, byte[] into, int index) {
    access(
        lane,
        Mode.READ,
        space,
        address,
        length,
        unit,
        (page, offset, piece, before) ->
            System.arraycopy(page.bytes, offset, into, index + before, piece));
  }

  private void move(
      Mode mode, Page page, int offset, int length, int before, int unit, Mover mover) {
    if (page.host != null) {
      page.host.fetch(page, offset, length);
    }
    mover.move(page, offset, length, before);
    if (page.host != null && mode != Mode.READ) {
      page.host.flush(page, offset, length);
    }
    if (page.space != Space.PARAM) {
      warp.observer.async().onAccess(mode, page, offset, length, unit);
    }
  }
}
