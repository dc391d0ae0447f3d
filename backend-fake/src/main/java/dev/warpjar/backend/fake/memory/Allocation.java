package dev.warpjar.backend.fake.memory;

import dev.warpjar.backend.fake.race.ByteSet;
import dev.warpjar.backend.fake.race.ReuseOrder;
import dev.warpjar.backend.fake.race.Ticket;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** One array in global memory. Its pages take room on the heap when they are first used. */
public final class Allocation {
  public static final int PAGE_BYTES = 1 << 16;

  /** Who made an allocation, and so who may free it. */
  public enum Origin {
    HOST,
    VARIABLE,
    CONSTANT,
    MALLOC
  }

  public final long address;
  public final long size;
  public final Origin origin;

  /** A variable's name, or "". */
  public final String name;

  private final AddressSpace space;
  private final HeapBudget budget;
  private final @Nullable Page[] pages;
  private long committedBytes;
  private volatile boolean freed;
  private @Nullable ReuseOrder block;
  private long numberInBlock;
  private @Nullable Ticket lastUser;

  /** Receives the part of a range that lies in one page. */
  public interface PieceVisitor {
    void visit(Page page, int offset, int length, long bytesBefore);
  }

  Allocation(long address, long size, Origin origin, String name, AddressSpace space) {
    this.address = address;
    this.size = size;
    this.origin = origin;
    this.name = name;
    this.space = space;
    this.budget = space.budget;
    this.pages = new Page[(int) Math.ceilDiv(size, PAGE_BYTES)];
  }

  /** Makes this the nth array of a reused block, before any command knows its address. */
  public void placeIn(ReuseOrder block, long nth) {
    this.block = block;
    numberInBlock = nth;
  }

  /** Notes a user, and returns an unordered one of another array in the same block, or null. */
  public @Nullable Ticket findRivalInBlock(Ticket user) {
    if (user == lastUser || block == null) {
      return null;
    }
    lastUser = user;
    return block.add(numberInBlock, user);
  }

  public boolean isFreed() {
    return freed;
  }

  /** Tells whether a range lies within this allocation, and may still be used. */
  public boolean holds(long start, long length) {
    return !freed && start >= address && length >= 0 && start - address <= size - length;
  }

  /** Returns the page of an address that this allocation holds. */
  public Page page(long at) {
    int index = (int) ((at - address) / PAGE_BYTES);
    Page page = pages[index];
    return page != null ? page : commit(index);
  }

  private synchronized Page commit(int index) {
    Page page = pages[index];
    if (page == null) {
      long offset = (long) index * PAGE_BYTES;
      int length = (int) Math.min(PAGE_BYTES, size - offset);
      charge(length + ByteSet.heapBytes(length));
      page = new Page(Space.GLOBAL, address + offset, length, this::charge);
      // A module's variables start as zeros.
      page.defined.setRange(0, length, origin == Origin.VARIABLE || origin == Origin.CONSTANT);
      pages[index] = page;
    }
    return page;
  }

  /** Takes some of the budget until the allocation is freed, or gives some back. */
  private synchronized void charge(long bytes) {
    if (!freed) {
      budget.take(bytes);
      committedBytes += bytes;
    }
  }

  public void forEachPiece(long start, long length, PieceVisitor visitor) {
    for (long done = 0; done < length; ) {
      Page page = page(start + done);
      int offset = (int) (start + done - page.base);
      int piece = (int) Math.min(length - done, page.bytes.length - offset);
      visitor.visit(page, offset, piece, done);
      done += piece;
    }
  }

  /** Drops the pages, and tells whether this call was the one that did. */
  public synchronized boolean free() {
    boolean wasLive = !freed;
    freed = true;
    Arrays.fill(pages, null);
    budget.give(committedBytes);
    committedBytes = 0;
    if (wasLive) {
      space.freed.add(this);
    }
    return wasLive;
  }
}
