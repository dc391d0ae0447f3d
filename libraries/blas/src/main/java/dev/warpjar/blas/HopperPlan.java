package dev.warpjar.blas;

import dev.warpjar.DeviceArray;
import dev.warpjar.DeviceStream;
import dev.warpjar.Launch;
import dev.warpjar.TensorMap;
import dev.warpjar.blas.TensorMapCache.Tiling;
import dev.warpjar.blas.kernels.Hopper;
import dev.warpjar.blas.kernels.MatmulLayout;
import org.jspecify.annotations.Nullable;

/** One launch of a kernel of hopper.cu. */
final class HopperPlan implements Plan {
  private static final int BOX_ROWS = 16;
  private static final int BOX_COLUMNS = 64;

  /** A tensor copy's coordinates are ints, and reach a tile beyond the matrix. */
  private static final int MAX_SIZE = Integer.MAX_VALUE - 1024;

  private final Hopper kernels;
  private final TensorMapCache maps;
  private final HopperTile tile;
  private final MatmulLayout layout;
  private final Tiling ofA;
  private final Tiling ofB;
  private final @Nullable Tiling ofC;
  private final int tiles;
  private final MatmulRoute route;
  private Launch launch;
  private @Nullable DeviceStream launchStream;

  HopperPlan(
      Hopper kernels, HopperSchedule schedule, PlanKey key, TensorMapCache maps, String why) {
    Shape shape = key.shape;
    this.kernels = kernels;
    this.maps = maps;
    this.tile = schedule.tile();
    this.layout = key.layout(true, false);
    this.ofA = slabs(shape.a(), key.input, !shape.a().transposed(), tile.rows);
    this.ofB = slabs(shape.b(), key.inputB, shape.b().transposed(), tile.columns);
    this.ofC = canStoreBoxes(key) ? new Tiling(shape.c(), key.output, BOX_COLUMNS, BOX_ROWS) : null;
    this.tiles = (int) schedule.tiles(shape);
    this.launch = schedule.launch(shape);
    this.route =
        new MatmulRoute(
            MatmulPath.WARPJAR,
            "%s of tier sm_90a in clusters of %d%s, on tensor cores; %s"
                .formatted(
                    tile.in(kernels).signature().name(),
                    schedule.cluster(),
                    schedule.splits() > 1 ? " that split k" : "",
                    why));
  }

  /** Tells whether tensor copies can load the operands, and wgmma can multiply them as they lie. */
  static boolean canMultiply(PlanKey key) {
    Shape shape = key.shape;
    boolean alongK = !shape.a().transposed() && shape.b().transposed();
    return key.input != Precision.F32
        && key.input != Precision.F64
        && (alongK || key.input.isHalf())
        && Math.min(key.alignmentA, key.alignmentB) >= 16
        && Math.max(shape.k(), Math.max(shape.m(), shape.n())) <= MAX_SIZE;
  }

  /** A tensor copy writes pieces of 16 bytes whole, even one that a row ends in. */
  private static boolean canStoreBoxes(PlanKey key) {
    return key.output.isHalf()
        && key.alignmentC >= 16
        && key.shape.n() % 8 == 0
        && key.input != Precision.I8
        && !key.hasEpilogue()
        && !key.scales.hasRows()
        && !key.scales.hasColumns();
  }

  private static Tiling slabs(Storage storage, Precision type, boolean alongK, int outer) {
    int depth = HopperTile.STEP_BYTES / type.bytes;
    int width = Math.min(outer, HopperTile.SLAB);
    return new Tiling(storage, type, alongK ? depth : width, alongK ? width : depth);
  }

  @Override
  public MatmulRoute route() {
    return route;
  }

  @Override
  @SuppressWarnings("ReferenceEquality")
  public void run(
      DeviceStream stream,
      double alpha,
      DeviceArray a,
      DeviceArray b,
      double beta,
      DeviceArray c,
      @Nullable DeviceArray bias,
      @Nullable Scales scales) {
    if (stream != launchStream) {
      launch = launch.on(stream);
      launchStream = stream;
    }
    TensorMap left = maps.get(a, ofA);
    TensorMap right = maps.get(b, ofB);
    DeviceArray.OfFloat rows = scales == null ? null : scales.ofA();
    DeviceArray.OfFloat columns = scales == null ? null : scales.ofB();
    switch (tile) {
      case WIDE -> {
        Tiling boxes = beta == 0 ? ofC : null;
        TensorMap out = boxes == null ? left : maps.get(c, boxes); // Not used, if there are none.
        kernels.multiply128x256(
            launch,
            left,
            right,
            layout,
            alpha,
            beta,
            c,
            bias,
            rows,
            columns,
            out,
            boxes != null,
            tiles);
      }
      case LARGE ->
          kernels.multiply128x128(launch, left, right, layout, alpha, beta, c, bias, rows, columns);
      case MEDIUM ->
          kernels.multiply64x128(launch, left, right, layout, alpha, beta, c, bias, rows, columns);
      case SMALL ->
          kernels.multiply64x64(launch, left, right, layout, alpha, beta, c, bias, rows, columns);
      case FLAT ->
          kernels.multiply16x128(launch, left, right, layout, alpha, beta, c, bias, rows, columns);
    }
  }
}
