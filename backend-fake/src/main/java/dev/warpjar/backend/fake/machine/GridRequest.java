package dev.warpjar.backend.fake.machine;

import dev.warpjar.backend.fake.memory.Page;
import dev.warpjar.model.Dim3;
import java.util.List;

/**
 * One launch, complete and unchanging, so that it can be run many times.
 *
 * @param residentBlocks how many of its blocks the device holds at once
 * @param pointers the arguments that may be addresses, by which messages name arrays
 */
public record GridRequest(
    long id,
    Program program,
    Dim3 grid,
    Dim3 block,
    int dynamicSharedBytes,
    Page parameters,
    List<Pointer> pointers,
    int residentBlocks,
    boolean isCooperative) {

  /** An argument and its parameter's name. */
  public record Pointer(String name, long address) {}
}
