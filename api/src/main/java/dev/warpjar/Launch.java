package dev.warpjar;

import dev.warpjar.model.Dim3;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The shape of a launch and its stream. Immutable: keep one and reuse it, and a launch through a
 * generated method allocates nothing. A grid without blocks launches nothing.
 */
public final class Launch {
  private static final Dim3 LINE_BLOCK = Dim3.of(256);
  private static final Dim3 SQUARE_BLOCK = Dim3.of(16, 16);

  private final Dim3 grid;
  private final Dim3 block;
  private final int sharedBytes;
  private final boolean cooperative;
  private final @Nullable DeviceStream stream;

  final @Nullable Dim3 cluster;
  final boolean isDependent;

  /** What {@link #over} was given, or null. */
  private final @Nullable Extent extent;

  private record Extent(long width, long height) {}

  private Launch(
      Dim3 grid,
      Dim3 block,
      int sharedBytes,
      boolean cooperative,
      boolean isDependent,
      @Nullable Dim3 cluster,
      @Nullable DeviceStream stream,
      @Nullable Extent extent) {
    this.extent = extent;
    this.cluster = cluster;
    this.isDependent = isDependent;
    this.grid = grid;
    this.block = block;
    this.sharedBytes = sharedBytes;
    this.cooperative = cooperative;
    this.stream = stream;
  }

  /**
   * Gives each of {@code count} elements a thread, in blocks of 256 on every backend. The last
   * block may reach beyond the end, so the kernel checks its index.
   *
   * @throws IllegalArgumentException if the count is negative, or needs 2³¹ blocks or more
   */
  public static Launch over(long count) {
    return covering(new Extent(count, 1), LINE_BLOCK);
  }

  /**
   * As {@link #over(long)} for a rectangle, in blocks of 16 by 16. The second number is a height,
   * not a block's size: for that, write {@code over(n).withBlock(128)}.
   */
  public static Launch over(long width, long height) {
    return covering(new Extent(width, height), SQUARE_BLOCK);
  }

  private static Launch covering(Extent extent, Dim3 block) {
    return new Launch(gridFor(extent, block), block, 0, false, false, null, null, extent);
  }

  private static Dim3 gridFor(Extent extent, Dim3 block) {
    return Dim3.of(blocksFor(extent.width, block.x()), blocksFor(extent.height, block.y()));
  }

  /** As {@link #of(Dim3, Dim3)} in one dimension. */
  public static Launch of(int blocks, int threadsPerBlock) {
    return of(Dim3.of(blocks), Dim3.of(threadsPerBlock));
  }

  /**
   * Launches a grid of blocks on the default stream.
   *
   * @throws IllegalArgumentException if the block has no threads
   */
  public static Launch of(Dim3 grid, Dim3 block) {
    return new Launch(
        Objects.requireNonNull(grid, "grid"), checked(block), 0, false, false, null, null, null);
  }

  private static Dim3 checked(Dim3 block) {
    if (block.count() == 0) {
      throw new IllegalArgumentException(
          "A block of " + block + " has no threads. Give at least 1 in each dimension.");
    }
    return block;
  }

  private static int blocksFor(long count, int perBlock) {
    if (count < 0) {
      throw new IllegalArgumentException(
          "Cannot launch over " + count + " elements. Check the count's arithmetic for overflow.");
    }
    long blocks = Math.ceilDiv(count, perBlock);
    if (blocks > Integer.MAX_VALUE) {
      throw new IllegalArgumentException(
          count
              + " elements need more blocks than a grid has. Launch fewer, and loop in the kernel.");
    }
    return (int) blocks;
  }

  /**
   * Returns a copy with blocks of this many threads in x. One from {@link #over} gets as many
   * blocks as it then needs, and one from {@link #of} keeps its grid.
   *
   * @throws IllegalArgumentException if the block has no threads
   */
  public Launch withBlock(int threads) {
    return withBlock(threads, 1);
  }

  /** As {@link #withBlock(int)}, for a rectangle of threads. */
  public Launch withBlock(int width, int height) {
    Dim3 threads = checked(Dim3.of(width, height));
    return new Launch(
        extent == null ? grid : gridFor(extent, threads),
        threads,
        sharedBytes,
        cooperative,
        isDependent,
        cluster,
        stream,
        extent);
  }

  /** Returns a copy that runs on this stream. */
  public Launch on(DeviceStream stream) {
    return new Launch(
        grid,
        block,
        sharedBytes,
        cooperative,
        isDependent,
        cluster,
        Objects.requireNonNull(stream, "stream"),
        extent);
  }

  /**
   * Returns a copy that gives each block this much {@code extern __shared__} memory. More than 48
   * KB needs no other step, up to the device's limit.
   *
   * @throws IllegalArgumentException if it is negative
   */
  public Launch withSharedBytes(int bytes) {
    if (bytes < 0) {
      throw new IllegalArgumentException(
          "A block cannot have " + bytes + " bytes of shared memory. Give 0 or more.");
    }
    return new Launch(grid, block, bytes, cooperative, isDependent, cluster, stream, extent);
  }

  /**
   * Returns a copy whose blocks are all resident at once, so that the grid can synchronise. {@link
   * Kernel#occupancy} tells how many fit. Launching it without {@link
   * dev.warpjar.model.DeviceFeature#COOPERATIVE_LAUNCH} is an {@link
   * UnsupportedOperationException}.
   */
  public Launch cooperative() {
    return new Launch(grid, block, sharedBytes, true, isDependent, cluster, stream, extent);
  }

  /**
   * Returns a copy whose blocks run in clusters of this many, of which the grid must be a multiple.
   * Launching it without {@link dev.warpjar.model.DeviceFeature#CLUSTER_LAUNCH} is an {@link
   * UnsupportedOperationException}.
   *
   * @throws IllegalArgumentException if the cluster has no blocks
   */
  public Launch withCluster(Dim3 blocks) {
    if (blocks.count() == 0) {
      throw new IllegalArgumentException(
          "A cluster of " + blocks + " has no blocks. Give at least 1 in each dimension.");
    }
    return new Launch(grid, block, sharedBytes, cooperative, isDependent, blocks, stream, extent);
  }

  /**
   * Returns a copy that may start before the kernel ahead of it in its stream has ended: a
   * programmatic dependent launch, which a graph records too. The kernel calls {@code
   * cudaGridDependencySynchronize()} before it touches what that one uses.
   *
   * <p>It is a plain launch without {@link dev.warpjar.model.DeviceFeature#DEPENDENT_LAUNCH}, if it
   * is cooperative, and if it is the first since an array was allocated in the stream's order from
   * memory that is still in use.
   */
  public Launch dependent() {
    return new Launch(grid, block, sharedBytes, cooperative, true, cluster, stream, extent);
  }

  /** Returns the number of blocks. */
  public Dim3 grid() {
    return grid;
  }

  /** Returns the number of threads in each block. */
  public Dim3 block() {
    return block;
  }

  /** Returns the dynamic shared memory of each block. */
  public int sharedBytes() {
    return sharedBytes;
  }

  /** Tells whether this came from {@link #cooperative}. */
  public boolean isCooperative() {
    return cooperative;
  }

  DeviceStream streamOr(DeviceStream defaultStream) {
    return stream != null ? stream : defaultStream;
  }

  @Override
  public String toString() {
    return "grid "
        + grid
        + ", block "
        + block
        + (sharedBytes > 0 ? ", " + sharedBytes + " shared bytes" : "")
        + (cluster != null ? ", clusters of " + cluster : "")
        + (cooperative ? ", cooperative" : "")
        + (isDependent ? ", dependent" : "");
  }
}
