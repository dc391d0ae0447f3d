package dev.warpjar.backend.fake.machine;

import java.util.List;

/**
 * A linked function, as a call needs it.
 *
 * @param entry the position of its first step
 * @param firstSlot the first of its registers' slots, which end before {@code endSlot}
 */
public record Callee(
    String name,
    int entry,
    int firstSlot,
    int endSlot,
    int frameBytes,
    List<Place> parameters,
    List<Place> results) {

  /** Where an argument or a result is kept: in a slot, or at an offset in a frame. */
  public record Place(boolean isSlot, int index, int bytes) {}
}
