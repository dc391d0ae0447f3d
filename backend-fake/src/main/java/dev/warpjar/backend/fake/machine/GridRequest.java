package dev.warpjar.backend.fake.machine;

import dev.warpjar.backend.fake.code.Program;
import dev.warpjar.backend.fake.memory.Page;
import dev.warpjar.model.Dim3;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One launch, complete and unchanging, so that it can be run many times.
 *
 * @param kernel the kernel's name in PTX
 * @param residentBlocks how many of its blocks the device holds at once
 * @param pointers the arguments and their fields that may be addresses
 */
public record GridRequest(
    long id,
    String kernel,
    Program program,
    Dim3 grid,
    Dim3 block,
    int dynamicSharedBytes,
    Page parameters,
    List<Pointer> pointers,
    int residentBlocks,
    Manner manner,
    Limits limits) {
  private static final Dim3 ONE = Dim3.of(1);

  /**
   * The attributes of a launch.
   *
   * @param cluster the blocks in each, or null if neither launch nor kernel names clusters
   * @param isDependent whether it may overlap the kernel before it
   */
  public record Manner(boolean isCooperative, @Nullable Dim3 cluster, boolean isDependent) {
    public static final Manner PLAIN = new Manner(false, null, false);
  }

  public boolean isCooperative() {
    return manner.isCooperative;
  }

  /** Returns the blocks in each cluster. */
  public Dim3 cluster() {
    return manner.cluster == null ? ONE : manner.cluster;
  }

  /** Returns the grid's size in clusters. */
  public Dim3 clusters() {
    return clusterOf(grid);
  }

  public Dim3 clusterOf(Dim3 blockIndex) {
    Dim3 size = cluster();
    return new Dim3(
        blockIndex.x() / size.x(), blockIndex.y() / size.y(), blockIndex.z() / size.z());
  }

  /**
   * An address among the parameters.
   *
   * @param offset where it lies among them
   * @param bytes the size of the array or slice that was passed, or {@link #UNBOUNDED}
   */
  public record Pointer(String name, long offset, long address, long bytes) {
    public static final long UNBOUNDED = -1;
  }

  /**
   * The device's limits at the launch.
   *
   * @param areFramesEstimated whether ptxas has not told what each call takes of the stack
   */
  public record Limits(long stackBytes, boolean areFramesEstimated, long printfBytes) {}
}
