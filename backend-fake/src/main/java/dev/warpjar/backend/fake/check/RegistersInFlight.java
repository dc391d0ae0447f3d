package dev.warpjar.backend.fake.check;

import dev.warpjar.backend.fake.code.DataFlow;
import dev.warpjar.backend.fake.code.Step;
import dev.warpjar.backend.fake.machine.AsyncObserver;
import dev.warpjar.backend.fake.machine.Threads;
import dev.warpjar.fake.Finding.Kind;
import java.util.HashMap;
import java.util.Map;

/**
 * Finds uses of the registers that a warp's unfinished {@code wgmma}s own. While there are any, the
 * warp's steps are followed.
 */
final class RegistersInFlight {
  private static final int REASON = 2;

  private final Threads warp;
  private final Map<Integer, Claim> bySlot = new HashMap<>();
  private long commits;

  /** What a register is to a product. */
  private enum Role {
    SUM,
    /** Part of A, which may be read. */
    FACTOR,
    /** A sum under another name. Compilers emit such moves, and ptxas drops them. */
    ALIAS
  }

  private record Claim(Role role, long group, int position) {}

  RegistersInFlight(Threads warp) {
    this.warp = warp;
  }

  void start() {
    onWait(-1);
  }

  void onProduct(AsyncObserver.Product product) {
    if (product.isGuarded()) {
      claim(product.factors(), Role.FACTOR);
      claim(product.sums(), Role.SUM);
      warp.follow(REASON, true);
    }
  }

  private void claim(int[] slots, Role role) {
    Claim claim = new Claim(role, commits, warp.position());
    for (int slot : slots) {
      bySlot.put(slot, claim);
    }
  }

  void onCommit() {
    commits++;
  }

  void onWait(int groupsLeft) {
    if (!bySlot.isEmpty()) {
      bySlot.values().removeIf(claim -> claim.group < commits - groupsLeft);
      warp.follow(REASON, !bySlot.isEmpty());
    }
  }

  void beforeStep(Step step, int lanes) {
    DataFlow flow = step.flow();
    if (bySlot.isEmpty() || lanes == 0 || flow.rule() == DataFlow.Rule.WARPGROUP) {
      return;
    }
    Claim read = null;
    for (DataFlow.Value source : flow.sources()) {
      Claim claim = bySlot.get(source.slot());
      read = claim != null && claim.role != Role.FACTOR ? claim : read;
    }
    boolean renames = read != null && step.line().instruction().opcode().equals("mov");
    if (read != null && !renames) {
      report(lanes, "reads a sum", read);
    }
    for (DataFlow.Value destination : flow.destinations()) {
      Claim old = bySlot.get(destination.slot());
      if (read != null && renames) {
        bySlot.put(destination.slot(), new Claim(Role.ALIAS, read.group, read.position));
      } else if (old != null && old.role == Role.ALIAS) {
        bySlot.remove(destination.slot());
      } else if (old != null && read == null) {
        report(lanes, old.role == Role.SUM ? "writes a sum" : "writes an operand", old);
      }
    }
  }

  private void report(int lanes, String deed, Claim claim) {
    warp.report(
        Kind.REGISTER_IN_FLIGHT,
        Integer.numberOfTrailingZeros(lanes),
        claim.position,
        () ->
            "%s of %s, which may still be running. %s first"
                .formatted(
                    deed,
                    warp.block.grid.describe(claim.position),
                    claim.group == commits
                        ? "Put wgmma.commit_group and wgmma.wait_group"
                        : "Put a wgmma.wait_group that covers it"));
  }
}
