package dev.warpjar.blas;

import dev.warpjar.Kernel;
import dev.warpjar.blas.kernels.Hopper;

/** The kernels of hopper.cu, by the part of C that a block computes. */
enum HopperTile {
  /** Its blocks stay resident, and those of a cluster share B. All others' clusters split k. */
  WIDE(128, 256, 384, 4, 570, 3500),
  LARGE(128, 128, 288, 6, 290, 4500),
  MEDIUM(64, 128, 288, 8, 200, 3100),
  SMALL(64, 64, 160, 6, 165, 3000),
  FLAT(16, 128, 288, 11, 155, 2800);

  /** The depth of a step along k. */
  static final int STEP_BYTES = 128;

  /** The most rows of op(A), or columns of op(B), in one copy. */
  static final int SLAB = 64;

  private static final int ALIGNMENT = 1024;
  private static final int BYTES_OF_BOXES = 32 << 10;

  final int rows;
  final int columns;
  final int threads;
  final int sharedBytes;

  /** What a multiprocessor needs for one step of a tile, as measured on an H200. */
  final int stepNanos;

  /** What it needs to start and finish a tile. */
  final int tileNanos;

  HopperTile(int rows, int columns, int threads, int stages, int stepNanos, int tileNanos) {
    this.rows = rows;
    this.columns = columns;
    this.threads = threads;
    this.sharedBytes =
        ALIGNMENT + stages * (rows + columns) * STEP_BYTES + (columns == 256 ? BYTES_OF_BOXES : 0);
    this.stepNanos = stepNanos;
    this.tileNanos = tileNanos;
  }

  Kernel in(Hopper kernels) {
    return switch (this) {
      case WIDE -> kernels.multiply128x256();
      case LARGE -> kernels.multiply128x128();
      case MEDIUM -> kernels.multiply64x128();
      case SMALL -> kernels.multiply64x64();
      case FLAT -> kernels.multiply16x128();
    };
  }
}
