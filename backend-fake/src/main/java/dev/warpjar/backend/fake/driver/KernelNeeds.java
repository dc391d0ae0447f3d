package dev.warpjar.backend.fake.driver;

import dev.warpjar.backend.fake.code.Program;
import dev.warpjar.backend.fake.decode.Lanes;
import dev.warpjar.ptx.manifest.AreaUsage;

/**
 * What a kernel takes of a GPU.
 *
 * @param isReported whether ptxas has told it; if not, it is estimated from the PTX
 */
record KernelNeeds(int registers, int sharedBytes, int localBytes, boolean isReported) {
  static final int MAX_REGISTERS = 255;
  static final int REGISTER_UNIT = 8;

  // What ptxas needs beyond the live values, and the least that it gives a kernel.
  private static final int SPARE_REGISTERS = 8;

  // A multiprocessor has four parts, and a warp's registers lie in one of them.
  private static final int PARTS = 4;

  static KernelNeeds of(AreaUsage.Kernel reported) {
    return new KernelNeeds(
        reported.registers(), reported.sharedBytes(), reported.stackBytes(), true);
  }

  static KernelNeeds estimate(Program program) {
    return new KernelNeeds(
        Math.min(MAX_REGISTERS, program.registerWords() + SPARE_REGISTERS),
        (int) Math.min(Integer.MAX_VALUE, program.shared().staticBytes()),
        program.localBytes(),
        false);
  }

  /** Counts the warps that a supply of registers holds. */
  static int warpsIn(int supply, int registers) {
    int perWarp = Math.ceilDiv(Math.max(1, registers), REGISTER_UNIT) * REGISTER_UNIT * Lanes.COUNT;
    return supply / PARTS / perWarp * PARTS;
  }
}
