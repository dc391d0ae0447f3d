package dev.warpjar.backend.fake.machine;

import dev.warpjar.backend.fake.code.SharedLayout;
import dev.warpjar.backend.fake.code.SharedLoad;
import dev.warpjar.backend.fake.memory.Page;
import org.jspecify.annotations.Nullable;

/**
 * A whole warp's short way to shared memory, for the inner loops of tiled kernels. Unrolled code
 * uses one register with many constant offsets, so its 32 addresses are studied only once.
 */
final class SharedReader {
  private final Registers registers;
  private final Page[] shared;
  private final Observer observer;
  private final @Nullable AddressPattern[] patterns;

  SharedReader(Block block, Registers registers, Observer observer) {
    this.registers = registers;
    this.observer = observer;
    shared = block.shared;
    patterns = new AddressPattern[block.grid.program.slots().size()];
  }

  /**
   * Reads for all 32 lanes. Returns false, having read nothing, unless all are in one array and the
   * observer agrees.
   *
   * @param repeats whether the warp has come straight from a read with the same addresses
   */
  boolean tryRead(SharedLoad load, int position, boolean repeats) {
    AddressPattern pattern = patterns[load.slot];
    if (pattern == null) {
      pattern = new AddressPattern(shared[SharedLayout.DYNAMIC]);
      patterns[load.slot] = pattern;
    }
    if (!repeats) {
      pattern.update(registers.bits(load.slot));
    }
    if (!pattern.fits(load.offset, load.bytes)) {
      pattern.aim(load.offset, shared);
      if (!pattern.fits(load.offset, load.bytes)) {
        return false;
      }
    }
    int bias = pattern.biasOf(load.offset);
    AddressPattern.Repeats seen = pattern.isSeen ? pattern.repeats : null;
    if ((seen == null || !seen.tryRepeat(position, bias, load.bytes))
        && !observer.onSharedRead(pattern, bias, load.bytes)) {
      return false;
    }
    if (load.bytes == Integer.BYTES) {
      pattern.readWords(bias, registers.copiedWords(load.firstDestination));
    } else {
      readVector(pattern, bias, load.destinations);
    }
    return true;
  }

  private void readVector(AddressPattern pattern, int bias, int[] destinations) {
    for (int i = 0; i < destinations.length; i++) {
      pattern.readWords(bias + i * Integer.BYTES, registers.copiedWords(destinations[i]));
    }
  }
}
