package dev.warpjar.backend.fake.code;

import java.util.List;

/**
 * A linked function, as a call needs it.
 *
 * @param name its name in C++
 * @param entry the position of its first step
 * @param firstSlot the first of its registers' slots, which end before {@code endSlot}
 * @param gpuFrameBytes what a call of it takes of the stack on a GPU
 */
public record Callee(
    String name,
    int entry,
    int firstSlot,
    int endSlot,
    int frameBytes,
    int gpuFrameBytes,
    List<Place> parameters,
    List<Place> results) {

  /** Where an argument or a result is kept: in a slot, or at an offset in a frame. */
  public record Place(boolean isSlot, int index, int bytes) {}
}
