package dev.warpjar.backend.fake.effect;

import dev.warpjar.backend.fake.decode.Operation;
import dev.warpjar.backend.fake.decode.UnsupportedInstruction;
import dev.warpjar.backend.fake.machine.CallStack.Site;
import dev.warpjar.backend.fake.machine.Warp;
import dev.warpjar.backend.fake.memory.Allocation;
import dev.warpjar.fake.Finding.Kind;
import dev.warpjar.model.DriverCodes;
import java.util.Map;
import java.util.Set;

/** The functions that a driver supplies to kernels. */
public final class SystemCalls {
  private static final Map<String, SystemCall> BY_NAME =
      Map.of(
          "vprintf", new SystemCall(2, Printf::print),
          "malloc", new SystemCall(1, SystemCalls::malloc),
          "cudaGraphSetConditional", new SystemCall(2, SystemCalls::setCondition),
          "free", new SystemCall(1, SystemCalls::free),
          "__assertfail", new SystemCall(4, SystemCalls::failAssertion),
          "__assert_fail", new SystemCall(4, SystemCalls::failAssertion));

  private record SystemCall(int leastArguments, Body body) {}

  private interface Body {
    long call(Warp warp, int lane, long[] arguments);
  }

  private SystemCalls() {}

  public static Set<String> names() {
    return BY_NAME.keySet();
  }

  static Operation decode(String name, Site site) {
    SystemCall function = BY_NAME.get(name);
    if (function == null || site.arguments().size() < function.leastArguments) {
      throw new UnsupportedInstruction(name + " cannot be called like this");
    }
    return WarpOperation.eachLane(
        (warp, lane) -> {
          long[] arguments =
              site.arguments().stream().mapToLong(place -> warp.stack.read(lane, place)).toArray();
          long result = function.body.call(warp, lane, arguments);
          site.results().forEach(place -> warp.stack.write(lane, place, result));
        });
  }

  private static long malloc(Warp warp, int lane, long[] arguments) {
    Allocation block = warp.block.grid.machine.heap().malloc(arguments[0]);
    return block == null ? 0 : block.address;
  }

  private static long free(Warp warp, int lane, long[] arguments) {
    if (arguments[0] != 0 && !warp.block.grid.machine.heap().free(arguments[0])) {
      throw warp.fault(
          Kind.USE_AFTER_FREE,
          lane,
          "frees %s, which is not the start of a live block. Free once what malloc returned"
              .formatted(warp.memory.describe(lane, arguments[0])));
    }
    return 0;
  }

  private static long setCondition(Warp warp, int lane, long[] arguments) {
    if (!warp.block.grid.machine.conditions().set(arguments[0], (int) arguments[1] != 0)) {
      throw warp.fault(
          Kind.ILLEGAL_INSTRUCTION,
          lane,
          "sets the condition of no running loop. Pass the handle of the loop that launches it");
    }
    return 0;
  }

  private static long failAssertion(Warp warp, int lane, long[] arguments) {
    String deed =
        "reports that `%s` is false at %s:%d, in %s"
            .formatted(
                Printf.text(warp, lane, arguments[0], Integer.MAX_VALUE),
                Printf.text(warp, lane, arguments[1], Integer.MAX_VALUE),
                (int) arguments[2],
                Printf.text(warp, lane, arguments[3], Integer.MAX_VALUE));
    throw warp.fault(Kind.ASSERTION, lane, deed).withCode(DriverCodes.ASSERT);
  }
}
