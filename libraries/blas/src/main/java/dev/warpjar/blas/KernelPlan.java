package dev.warpjar.blas;

import dev.warpjar.DeviceArray;
import dev.warpjar.DeviceStream;
import dev.warpjar.Kernel;
import dev.warpjar.Launch;
import dev.warpjar.blas.kernels.MatmulLayout;
import dev.warpjar.blas.kernels.Products;
import dev.warpjar.model.DeviceCaps;
import dev.warpjar.model.FunctionAttribute;
import dev.warpjar.ptx.PtxTier;
import org.jspecify.annotations.Nullable;

/** One launch of a kernel of products.cu, which serve every GPU, type and alignment. */
final class KernelPlan implements Plan {
  // As in products.cu.
  private static final int TILE = 128;
  private static final int SMALL_TILE = 64;
  private static final int TENSOR_SHARED_BYTES = 48 << 10;
  private static final PtxTier TENSOR_TIER = PtxTier.parse("sm_80");

  /** With a longer k, the small tiles run for longer than it takes to call cuBLASLt. */
  private static final int MAX_QUICK_DEPTH = 512;

  private final Products kernels;
  private final Precision input;
  private final MatmulLayout layout;
  private final MatmulRoute route;
  private Launch launch;
  private @Nullable DeviceStream launchStream;

  /**
   * Plans the whole product, or without {@code multiplies} only what follows it: {@code C =
   * activation(beta C + bias)}.
   */
  KernelPlan(Products kernels, PlanKey key, boolean multiplies, String why) {
    Shape shape = key.shape;
    PtxTier tier = kernels.module().request().tier();
    boolean tensorTier = tier.compareTo(TENSOR_TIER) >= 0;
    boolean smallTiles =
        tensorTier
            && key.input.isHalf()
            && 2 * tiles(shape, TILE) <= kernels.module().device().caps().multiprocessorCount();
    this.kernels = kernels;
    this.input = key.input == Precision.TF32 && !tensorTier ? Precision.F32 : key.input;
    this.layout = key.layout(multiplies, smallTiles);
    boolean tensorCores = tensorTier && input != Precision.F32 && input != Precision.F64;
    this.launch =
        Launch.of(
                Math.toIntExact(tiles(shape, smallTiles ? SMALL_TILE : TILE)),
                kernel().attribute(FunctionAttribute.MAX_THREADS_PER_BLOCK))
            .withSharedBytes(tensorCores ? TENSOR_SHARED_BYTES : 0);
    this.route =
        new MatmulRoute(
            MatmulPath.WARPJAR,
            "%s of tier %s, %s tensor cores; %s"
                .formatted(kernel().signature().name(), tier, tensorCores ? "on" : "without", why));
  }

  /**
   * Tells whether small tiles would finish a product, all at once, in less time than the host needs
   * for one call of cuBLASLt, which is two launches' worth.
   */
  static boolean isQuickerThanALibraryCall(PlanKey key, DeviceCaps caps) {
    // Other generations would first have to compile the area, which has no cubins for them.
    int generation = caps.capability().major();
    return (generation == 8 || generation == 9)
        && key.input.isHalf()
        && Math.min(key.alignmentA, key.alignmentB) >= 16
        && key.shape.k() <= MAX_QUICK_DEPTH
        && tiles(key.shape, SMALL_TILE) <= caps.multiprocessorCount();
  }

  boolean hasSmallTiles() {
    return layout.smallTiles();
  }

  private static long tiles(Shape shape, int side) {
    long tiles = (long) Math.ceilDiv(shape.m(), side) * Math.ceilDiv(shape.n(), side);
    if (shape.batch() > 0 && tiles > Integer.MAX_VALUE / shape.batch()) {
      throw new IllegalArgumentException(shape + " needs too many blocks. Split the batch.");
    }
    return tiles * shape.batch();
  }

  private Kernel kernel() {
    return switch (input) {
      case F32 -> kernels.multiplyF32();
      case TF32 -> kernels.multiplyTf32();
      case F16 -> kernels.multiplyF16();
      case BF16 -> kernels.multiplyBf16();
      case F64 -> kernels.multiplyF64();
      case E4M3, E5M2 -> kernels.multiplyFp8();
      case I8, I32 -> kernels.multiplyI8();
    };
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
      @Nullable DeviceArray optionalBias,
      @Nullable Scales scales) {
    if (stream != launchStream) {
      launch = launch.on(stream);
      launchStream = stream;
    }
    DeviceArray bias = optionalBias == null ? c : optionalBias; // Not read, if there is none.
    double factor = layout.k() == 0 ? 0 : alpha;
    DeviceArray.OfFloat ofA = scales == null || layout.k() == 0 ? null : scales.ofA();
    DeviceArray.OfFloat ofB = scales == null ? null : scales.ofB();
    switch (input) {
      case F32 -> kernels.multiplyF32(launch, layout, factor, a, b, beta, c, bias);
      case TF32 -> kernels.multiplyTf32(launch, layout, factor, a, b, beta, c, bias);
      case F16 -> kernels.multiplyF16(launch, layout, factor, a, b, beta, c, bias);
      case BF16 -> kernels.multiplyBf16(launch, layout, factor, a, b, beta, c, bias);
      case F64 -> kernels.multiplyF64(launch, layout, factor, a, b, beta, c, bias);
      case E4M3, E5M2 -> kernels.multiplyFp8(launch, layout, factor, a, b, beta, c, bias, ofA, ofB);
      case I8, I32 -> kernels.multiplyI8(launch, layout, factor, a, b, beta, c, bias, ofA, ofB);
    }
  }
}
