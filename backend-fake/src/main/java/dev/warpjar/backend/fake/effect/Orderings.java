package dev.warpjar.backend.fake.effect;

import dev.warpjar.backend.fake.code.Ordering;
import dev.warpjar.backend.fake.code.Ordering.Acquire;
import dev.warpjar.backend.fake.code.Ordering.Scope;
import dev.warpjar.backend.fake.decode.Operation;
import dev.warpjar.backend.fake.link.InstructionDecoding;
import dev.warpjar.backend.fake.machine.AsyncObserver;
import java.lang.invoke.VarHandle;
import java.util.Set;

/** The memory model's modifiers, and fences. */
final class Orderings {
  private static final Set<String> SCOPES = Set.of("cta", "cluster", "gpu", "sys");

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
    // CUDA C++'s volatile and its plain atomics name no scope, and much code that works leaves out
    // the reader's fence with them. Code that names one is held to the memory model.
    boolean namesScope = instruction.modifiers().stream().anyMatch(SCOPES::contains);
    Acquire acquire =
        instruction.opcode().equals("red")
            ? Acquire.NEVER
            : namesScope && (semantics.equals("relaxed") || semantics.equals("release"))
                ? Acquire.AT_NEXT_FENCE
                : Acquire.AT_ONCE;
    return new Ordering(
        takeScope(instruction),
        semantics.equals("release") || semantics.equals("acq_rel"),
        acquire,
        semantics.equals("volatile"),
        false);
  }

  private static Scope takeScope(InstructionDecoding instruction) {
    return switch (instruction.takeAny("cta", "cluster", "gpu", "gl", "sys")) {
      case "cta", "cluster" -> Scope.BLOCK;
      default -> Scope.DEVICE;
    };
  }

  static Operation fence(InstructionDecoding instruction) {
    if (instruction.take("proxy")) {
      return proxyFence(instruction);
    }
    instruction.takeAny(
        "mbarrier_init", "sync_restrict::shared::cta", "sync_restrict::shared::cluster");
    String semantics = instruction.takeAny("sc", "acq_rel", "acquire", "release");
    var ordering =
        new Ordering(
            takeScope(instruction),
            !semantics.equals("acquire"),
            semantics.equals("release") ? Acquire.NEVER : Acquire.AT_ONCE);
    return (WarpOperation)
        (warp, lanes) -> {
          VarHandle.fullFence();
          warp.observer().onFence(ordering, lanes);
        };
  }

  /** The fake has one way to memory, so only its observers care about the others. */
  private static WarpOperation proxyFence(InstructionDecoding instruction) {
    boolean isAsync = instruction.take("async") || instruction.take("async::generic");
    boolean acquiresMap = instruction.take("tensormap::generic") && instruction.take("acquire");
    instruction.takePrefixed("");
    AsyncObserver.Proxy proxy =
        isAsync ? AsyncObserver.Proxy.ASYNC : AsyncObserver.Proxy.TENSOR_MAP;
    return isAsync || acquiresMap
        ? (warp, lanes) -> warp.observer().async().onFence(proxy, lanes)
        : (_, _) -> {};
  }

  /**
   * Decodes {@code griddepcontrol}. The fake starts a kernel only after the one before it, so
   * nobody needs to wait.
   */
  static WarpOperation dependency(InstructionDecoding instruction) {
    return instruction.takeOne("wait", "launch_dependents").equals("wait")
        ? (warp, lanes) -> warp.observer().onDependencyWait(lanes)
        : (warp, _) -> warp.observer().onDependentsLaunched();
  }
}
