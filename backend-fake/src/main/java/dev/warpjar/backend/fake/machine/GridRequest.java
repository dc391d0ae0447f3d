package dev.warpjar.backend.fake.machine;

import dev.warpjar.backend.fake.code.Program;
import dev.warpjar.backend.fake.memory.Page;
import dev.warpjar.model.Dim3;
import java.util.List;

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
    boolean isCooperative,
    Limits limits) {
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
