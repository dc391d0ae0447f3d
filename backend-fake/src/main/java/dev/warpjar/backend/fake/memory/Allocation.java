package dev.warpjar.backend.fake.memory;

import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * One array in global memory. A page is {@linkplain UniformPage uniform}, and takes no room on the
 * heap, until a kernel, an upload or an access to a part of it commits it.
 */
public final class Allocation {
  public static final int PAGE_BYTES = 1 << 16;

  /** Who made an allocation, and so who may free it. */
  public enum Origin {
    HOST,
    VARIABLE,
    CONSTANT,
    MALLOC,
    /** Pinned memory of the host. */
    MAPPED
  }

  public final long address;
  public final long size;
  public final Origin origin;

  /** A variable's name, or "". */
  public final String name;

  /** What an observer keeps about it. It is set before any command knows the address. */
  public @Nullable Object notes;

  /** Whether its unwritten bytes are zeros that a kernel may read, and whether one has. */
  public boolean hasPresetZeros;

  public volatile boolean areZerosReliedOn;

  private final AddressSpace space;
  private final HeapBudget budget;
  private final @Nullable Page[] pages;
  private final @Nullable MemorySegment pinned;
  private UniformPage untouched;
  private @Nullable UniformPage @Nullable [] uniformPages;
  private long committedBytes;
  private volatile boolean freed;

  /** Receives the part of a range that lies in one page. */
  public interface PieceVisitor {
    void visit(long address, int length);
  }

  /** Moves the bytes of such a part. */
  public interface PageVisitor {
    void visit(Page page, int offset, int length, long bytesBefore);
  }

  Allocation(
      long address,
      long size,
      Origin origin,
      String name,
      @Nullable MemorySegment pinned,
      AddressSpace space) {
    this.address = address;
    this.size = size;
    this.origin = origin;
    this.name = name;
    this.space = space;
    this.budget = space.budget;
    this.pages = new Page[(int) Math.ceilDiv(size, PAGE_BYTES)];
    this.pinned = pinned;
    // A module's variables start as zeros.
    boolean defined = origin == Origin.VARIABLE || origin == Origin.CONSTANT;
    untouched = new UniformPage(defined ? 0 : Page.POISON, defined, null);
  }

  /** Puts zeros in place of the poison, before anything has used it. */
  public synchronized void presetZeros() {
    untouched = untouched.withContent(0, false);
    hasPresetZeros = true;
  }

  /** Returns the first address in a range whose byte is written, or is not, as asked; else -1. */
  public long findByte(long start, long end, boolean written) {
    for (long at = start; at < end; ) {
      int piece = (int) Math.min(end - at, PAGE_BYTES - (at - address) % PAGE_BYTES);
      UniformPage uniform = uniformPage(at);
      if (uniform == null) {
        Page page = page(at);
        int found = page.defined.find((int) (at - page.base), piece, written);
        if (found >= 0) {
          return page.base + found;
        }
      } else if (uniform.defined() == written) {
        return at;
      }
      at += piece;
    }
    return -1;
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
    int index = indexOf(at);
    Page page = pages[index];
    return page != null ? page : commit(index);
  }

  private int indexOf(long at) {
    return (int) ((at - address) / PAGE_BYTES);
  }

  private int lengthOf(int index) {
    return (int) Math.min(PAGE_BYTES, size - (long) index * PAGE_BYTES);
  }

  private synchronized Page commit(int index) {
    Page page = pages[index];
    if (page == null) {
      int length = lengthOf(index);
      charge(length + ByteSet.heapBytes(length));
      page = expand(index);
      page.notes = uniformAt(index).notes();
      VarHandle.releaseFence(); // Kernels' threads look pages up without the lock.
      pages[index] = page;
    }
    return page;
  }

  private synchronized Page expand(int index) {
    long offset = (long) index * PAGE_BYTES;
    int length = lengthOf(index);
    HostBytes host = pinned == null ? null : new HostBytes(pinned.asSlice(offset, length));
    Page page = new Page(Space.GLOBAL, address + offset, length, host, this::charge);
    uniformAt(index).expandInto(page);
    return page;
  }

  private synchronized UniformPage uniformAt(int index) {
    UniformPage page = uniformPages == null ? null : uniformPages[index];
    return page == null ? untouched : page;
  }

  /** Returns the page of an address if it is uniform, and else null. */
  public @Nullable UniformPage uniformPage(long at) {
    return pinned == null && pages[indexOf(at)] == null ? uniformAt(indexOf(at)) : null;
  }

  /** As {@link #uniformPage}, and also null unless a piece is all of its page. */
  public @Nullable UniformPage wholeUniformPage(long at, int length) {
    return length == lengthOf(indexOf(at)) ? uniformPage(at) : null;
  }

  /** Puts one uniform page in place of another. */
  public synchronized void replace(long at, UniformPage page) {
    if (uniformPages == null) {
      uniformPages = new UniformPage[pages.length];
    }
    int index = indexOf(at);
    UniformPage neighbour = uniformAt(Math.max(0, index - 1));
    uniformPages[index] = page.equals(neighbour) ? neighbour : page;
  }

  /** Takes some of the budget until the allocation is freed, or gives some back. */
  private synchronized void charge(long bytes) {
    if (!freed) {
      budget.take(bytes);
      committedBytes += bytes;
    }
  }

  public void forEachPiece(long start, long length, PieceVisitor visitor) {
    for (long at = start, end = start + length; at < end; ) {
      int piece = (int) Math.min(end - at, PAGE_BYTES - (at - address) % PAGE_BYTES);
      visitor.visit(at, piece);
      at += piece;
    }
  }

  /** Shows a range to a visitor that changes nothing. Uniform pages stay so. */
  public void read(long start, long length, PageVisitor visitor) {
    forEachPiece(
        start,
        length,
        (at, piece) -> {
          Page page = uniformPage(at) == null ? page(at) : expand(indexOf(at));
          int offset = (int) (at - page.base);
          if (page.host != null) {
            page.host.fetch(page, offset, piece);
          }
          visitor.visit(page, offset, piece, at - start);
        });
  }

  /** Lets a visitor write every byte of a range. */
  public void write(long start, long length, PageVisitor visitor) {
    forEachPiece(
        start,
        length,
        (at, piece) -> {
          Page page = page(at);
          int offset = (int) (at - page.base);
          visitor.visit(page, offset, piece, at - start);
          if (page.host != null) {
            page.host.flush(page, offset, piece);
          }
        });
  }

  /** Drops the pages, and tells whether this call was the one that did. */
  public synchronized boolean free() {
    boolean wasLive = !freed;
    freed = true;
    Arrays.fill(pages, null);
    uniformPages = null;
    budget.give(committedBytes);
    committedBytes = 0;
    if (wasLive) {
      space.freed.add(this);
    }
    return wasLive;
  }
}
