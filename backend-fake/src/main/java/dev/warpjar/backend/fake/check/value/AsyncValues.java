package dev.warpjar.backend.fake.check.value;

import dev.warpjar.backend.fake.decode.Lanes;
import dev.warpjar.backend.fake.machine.AsyncObserver;
import dev.warpjar.backend.fake.machine.Threads;
import dev.warpjar.backend.fake.memory.Page;
import dev.warpjar.backend.fake.memory.Space;
import dev.warpjar.fake.Finding.Kind;
import java.util.BitSet;

/** Follows undefined values through a warp's bulk copies and products. */
final class AsyncValues {
  private static final int HALF_ROWS = 8;
  private static final int LANES_PER_ROW = 4;

  private final Threads warp;
  private final Shadows shadows;
  private final Spills spills;

  AsyncValues(Threads warp, Shadows shadows, Spills spills) {
    this.warp = warp;
    this.shadows = shadows;
    this.spills = spills;
  }

  /** Returns the offset of a value that a read needs and nothing has written, or -1. */
  static int findUnwritten(Page page, int offset, int length, int unit) {
    int end = offset + length;
    for (int at = offset; unit > 0 && at < end; at += unit) {
      int hole = page.defined.find(at, end - at, false);
      if (hole < 0) {
        break;
      }
      at = hole - (hole - offset) % unit;
      if (page.defined.find(at, Math.min(unit, end - at), true) < 0) {
        return at;
      }
    }
    return -1;
  }

  void onWrite(Page page, int offset, int length) {
    page.defined.setRange(offset, length, true);
    if (page.space == Space.SHARED) {
      spills.forget(page.base + offset, length);
    }
  }

  void reportUnwritten(int lane, Page page, int offset, int unit) {
    Origin origin = originOf(lane, page.space, page.base + offset, unit);
    warp.report(
        Kind.UNINITIALIZED_READ,
        lane,
        origin.position(),
        origin.position() == warp.position() ? origin.deed() : () -> "copies " + origin.describe());
  }

  private Origin originOf(int lane, Space space, long address, int bytes) {
    Spills.Spill spill = space == Space.SHARED ? spills.at(address) : null;
    return spill != null ? spill.origin() : Origin.unwritten(warp, lane, space, address, bytes);
  }

  /** A sum is undefined if it was before, or if anything in its row of A or its column of B is. */
  void onProduct(AsyncObserver.Product product) {
    if (shadows.isEmpty() && product.unwritten() < 0) {
      return;
    }
    Origin origin =
        product.unwritten() < 0 ? null : originOf(0, Space.SHARED, product.unwritten(), 1);
    BitSet rows = product.spoiledRows();
    for (int i = 0; i < product.factors().length; i++) {
      for (int rest = shadows.lanes(product.factors()[i]); rest != 0; rest &= rest - 1) {
        rows.set(Integer.numberOfTrailingZeros(rest) / LANES_PER_ROW + i % 2 * HALF_ROWS);
        origin = shadows.origin(product.factors()[i]);
      }
    }
    for (int i = 0; i < product.sums().length; i++) {
      int slot = product.sums()[i];
      shadows.define(slot, product.accumulates() ? 0 : Lanes.ALL);
      for (int lane = 0; origin != null && lane < Lanes.COUNT; lane++) {
        long spoiled = spoiledBits(product, rows, i, lane);
        if (spoiled != 0) {
          shadows.set(slot, lane, spoiled | shadows.bits(slot, lane), false, origin);
        }
      }
    }
  }

  private static long spoiledBits(
      AsyncObserver.Product product, BitSet rows, int register, int lane) {
    int perRegister = Integer.SIZE / product.sumBits();
    long bits = 0;
    for (int part = 0; part < perRegister; part++) {
      int nth = register * perRegister + part;
      if (rows.get(lane / LANES_PER_ROW + nth / 2 % 2 * HALF_ROWS)
          || product.spoiledColumns().get(nth / 4 * 8 + lane % LANES_PER_ROW * 2 + nth % 2)) {
        bits |= Page.lowBytes(product.sumBits() / Byte.SIZE) << (part * product.sumBits());
      }
    }
    return bits;
  }
}
