package dev.warpjar.backend.fake.effect;

import dev.warpjar.backend.fake.code.Access.Mode;
import dev.warpjar.backend.fake.compute.WarpgroupArithmetic;
import dev.warpjar.backend.fake.machine.AsyncObserver;
import dev.warpjar.backend.fake.machine.AsyncPort;
import dev.warpjar.backend.fake.machine.Warp;
import dev.warpjar.backend.fake.memory.Swizzle;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/**
 * Some rows of A or all columns of B of a {@code wgmma}, read from shared memory through a
 * descriptor. Both are called lines here.
 */
final class SharedMatrix {
  private static final int PIECE = Swizzle.PIECE_BYTES;
  private static final int CORE_LINES = 8;
  private static final int FIELD = 0x3FFF;

  final long[][] lines;
  final BitSet spoiledLines = new BitSet();

  /** The address of a byte that nothing has written, or -1. */
  long unwritten = -1;

  private final List<AsyncPort.Place> pieces = new ArrayList<>();
  private final int start;
  private final int leadingBytes;
  private final int strideBytes;
  private final int firstLine;
  private final int span;

  /**
   * Reads some lines. A transposed matrix has neighbouring lines side by side, and not neighbours
   * in k.
   */
  SharedMatrix(
      Warp warp, long descriptor, int first, int count, int elementBytes, boolean isTransposed) {
    start = ((int) descriptor & FIELD) * PIECE;
    leadingBytes = ((int) (descriptor >>> 16) & FIELD) * PIECE;
    strideBytes = ((int) (descriptor >>> 32) & FIELD) * PIECE;
    firstLine = (int) (descriptor >>> 49) & 7;
    int mode = (int) (descriptor >>> 62);
    span = mode == 0 ? PIECE : 256 >> mode;
    int depth = WarpgroupArithmetic.DEPTH_BYTES / elementBytes;
    int perPiece = PIECE / elementBytes;
    lines = new long[count][depth];
    for (int line = 0; line < count; line += isTransposed ? perPiece : 1) {
      for (int k = 0; k < depth; k += isTransposed ? 1 : perPiece) {
        int offset =
            isTransposed
                ? across((first + line) * elementBytes, k)
                : along(first + line, k * elementBytes);
        long address =
            warp.block
                .grid
                .program
                .shared()
                .addressAt((int) Swizzle.apply(offset, span, firstLine) & (FIELD * PIECE));
        AsyncPort.Place piece = warp.async.locate(0, Mode.READ, address, PIECE);
        pieces.add(piece);
        boolean hasHoles =
            warp.isObserved() && piece.page().defined.find(piece.offset(), PIECE, false) >= 0;
        for (int i = 0; i < perPiece; i++) {
          int at = piece.offset() + i * elementBytes;
          lines[isTransposed ? line + i : line][isTransposed ? k : k + i] =
              piece.page().get(at, elementBytes);
          if (hasHoles && piece.page().defined.find(at, elementBytes, false) >= 0) {
            spoiledLines.set(isTransposed ? line + i : line);
            unwritten = piece.page().base + at;
          }
        }
      }
    }
  }

  private int along(int line, int kBytes) {
    int within = span == PIECE ? kBytes / PIECE * leadingBytes : kBytes;
    return start + line / CORE_LINES * strideBytes + line % CORE_LINES * span + within;
  }

  private int across(int lineBytes, int k) {
    int betweenSpans = span == PIECE ? strideBytes : leadingBytes;
    int betweenCores = span == PIECE ? leadingBytes : strideBytes;
    return start
        + lineBytes / span * betweenSpans
        + lineBytes % span
        + k / CORE_LINES * betweenCores
        + k % CORE_LINES * span;
  }

  void tell(AsyncObserver observer) {
    for (AsyncPort.Place piece : pieces) {
      observer.onAccess(Mode.READ, piece.page(), piece.offset(), PIECE, 0);
    }
  }
}
