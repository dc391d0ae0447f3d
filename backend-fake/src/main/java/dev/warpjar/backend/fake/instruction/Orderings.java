package dev.warpjar.backend.fake.instruction;

import dev.warpjar.backend.fake.decode.Operation;
import dev.warpjar.backend.fake.link.InstructionDecoding;
import dev.warpjar.backend.fake.machine.Ordering;
import dev.warpjar.backend.fake.machine.Ordering.Scope;
import java.lang.invoke.VarHandle;

/** The memory model's modifiers, and fences. */
final class Orderings {
  private Orderings() {}

  /** Takes the semantics, the scope and the hints about caches of an access. */
  static Ordering take(InstructionDecoding instruction, boolean isAtomic) {
    instruction.takePrefixed("L1::");
    instruction.takePrefixed("L2::");
    instruction.take("mmio");
    String semantics =
        instruction.takeAny("weak", "volatile", "relaxed", "acquire", "release", "acq_rel");
    if (!isAtomic && (semantics.isEmpty() || semantics.equals("weak"))) {
      return Ordering.WEAK;
    }
    return new Ordering(
        takeScope(instruction),
        semantics.equals("release") || semantics.equals("acq_rel"),
        semantics.equals("volatile"));
  }

  private static Scope takeScope(InstructionDecoding instruction) {
    return switch (instruction.takeAny("cta", "cluster", "gpu", "gl", "sys")) {
      case "cta", "cluster" -> Scope.BLOCK;
      default -> Scope.DEVICE;
    };
  }

  static Operation fence(InstructionDecoding instruction) {
    if (instruction.take("proxy") || instruction.take("mbarrier_init")) {
      // The fake has one way to memory, so there are no others to order against it.
      instruction.takePrefixed("");
      return (_, _) -> {};
    }
    boolean releases =
        !instruction.takeAny("sc", "acq_rel", "acquire", "release").equals("acquire");
    Scope scope = takeScope(instruction);
    return (WarpOperation)
        (warp, lanes) -> {
          VarHandle.fullFence();
          if (releases) {
            warp.memory.fence(lanes, scope);
          }
        };
  }
}
