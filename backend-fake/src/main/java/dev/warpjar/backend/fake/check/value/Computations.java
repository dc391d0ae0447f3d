package dev.warpjar.backend.fake.check.value;

import dev.warpjar.backend.fake.code.DataFlow;
import dev.warpjar.backend.fake.code.DataFlow.Rule;
import dev.warpjar.backend.fake.code.DataFlow.Value;
import dev.warpjar.backend.fake.code.Step;
import dev.warpjar.backend.fake.decode.Lanes;
import dev.warpjar.backend.fake.machine.Threads;

/** Passes undefined bits through the instructions that compute within a lane. */
record Computations(Threads warp, Shadows shadows) {
  /** Sets the shadows of a step's destinations, before it runs for some lanes. */
  void follow(Step step, int lanes) {
    DataFlow flow = step.flow();
    int undefined = 0;
    int undefinedSlot = 0;
    for (Value source : flow.sources()) {
      undefined |= shadows.lanes(source.slot()) & lanes;
      undefinedSlot = (shadows.lanes(source.slot()) & lanes) != 0 ? source.slot() : undefinedSlot;
    }
    if (undefined != 0 && !flow.destinations().isEmpty()) {
      spread(step, undefined, shadows.origin(undefinedSlot));
    }
    for (Value destination : flow.destinations()) {
      shadows.define(destination.slot(), lanes & ~undefined);
    }
  }

  private void spread(Step step, int lanes, Origin origin) {
    DataFlow flow = step.flow();
    Trials trials =
        new Trials(warp, flow.destinations(), () -> step.operation().execute(warp, lanes));
    long[][] bits =
        switch (flow.rule()) {
          case ANY, EQUALITY, ORDER -> new long[flow.destinations().size()][Lanes.COUNT];
          default -> trials.varySources(flow, shadows).changedBits(flow.rule() != Rule.ELEMENTS);
        };
    for (int rest = lanes; rest != 0; rest &= rest - 1) {
      int lane = Integer.numberOfTrailingZeros(rest);
      // A destination may be a source, so all of the lane's are worked out first.
      int gaps = 0;
      for (int i = 0; i < bits.length; i++) {
        long width = flow.destinations().get(i).bits();
        bits[i][lane] = undefinedBits(flow, lane, bits[i][lane]) & width;
        gaps |= isGap(flow, lane, bits[i][lane] != width) ? 1 << i : 0;
      }
      for (int i = 0; i < bits.length; i++) {
        shadows.set(
            flow.destinations().get(i).slot(), lane, bits[i][lane], (gaps >> i & 1) != 0, origin);
      }
    }
  }

  private long undefinedBits(DataFlow flow, int lane, long changed) {
    long any = 0;
    int undefinedSources = 0;
    for (Value source : flow.sources()) {
      long undefined = shadows.bits(source, lane);
      if (undefined != 0 && source.steers()) {
        return -1;
      }
      any |= undefined;
      undefinedSources += undefined == 0 ? 0 : 1;
    }
    return switch (flow.rule()) {
      case BITS, PACK, INSERT, LOGIC -> changed;
      case SUM -> changed | any;
      case DIFFERENCE -> undefinedSources > 1 ? 0 : changed | any;
      case PRODUCT -> changed | -changed;
      case ELEMENTS -> wholeElements(changed, flow.elementBits());
      case EQUALITY -> any == 0 || definedDifference(flow, lane, any) != 0 ? 0 : -1;
      case ORDER ->
          any == 0
                  || Long.numberOfLeadingZeros(definedDifference(flow, lane, any))
                      < Long.numberOfLeadingZeros(any)
              ? 0
              : -1;
      default -> any == 0 ? 0 : -1;
    };
  }

  /** Returns every bit of the elements that have one of some bits. */
  static long wholeElements(long bits, int elementBits) {
    long whole = 0;
    for (int at = 0; at < Long.SIZE; at += elementBits) {
      long element = -1L >>> -elementBits << at;
      whole |= (bits & element) == 0 ? 0 : element;
    }
    return whole;
  }

  private long definedDifference(DataFlow flow, int lane, long undefined) {
    Value first = flow.sources().get(0);
    Value second = flow.sources().get(1);
    return (valueOf(first, lane) ^ valueOf(second, lane))
        & ~undefined
        & (first.isRegister() ? first : second).bits();
  }

  private long valueOf(Value source, int lane) {
    return source.isRegister() ? warp.register(source.slot())[lane] : source.bits();
  }

  private boolean isGap(DataFlow flow, int lane, boolean isPartlyDefined) {
    boolean allAreGaps = true;
    boolean allHaveRoom = true;
    for (Value source : flow.sources()) {
      long undefined = shadows.bits(source, lane);
      if (undefined != 0) {
        if (source.steers()) {
          return false;
        }
        allAreGaps &= (shadows.gaps(source.slot()) >>> lane & 1) != 0;
        allHaveRoom &= (~valueOf(source, lane) & ~undefined & source.bits()) != 0;
      }
    }
    return switch (flow.rule()) {
      case BITS -> allAreGaps;
      case PACK -> allAreGaps || isPartlyDefined;
      case INSERT -> allAreGaps || (isPartlyDefined && allHaveRoom);
      default -> false;
    };
  }
}
