package dev.warpjar.backend.fake.check.value;

import dev.warpjar.backend.fake.code.DataFlow;
import dev.warpjar.backend.fake.code.DataFlow.Rule;
import dev.warpjar.backend.fake.code.DataFlow.Value;
import dev.warpjar.backend.fake.code.Program;
import dev.warpjar.backend.fake.decode.Lanes;
import dev.warpjar.backend.fake.machine.Threads;
import java.util.Arrays;

/** Passes undefined bits between the lanes that meet at a collective. */
record Meetings(Threads warp, Shadows shadows) {
  /** Keeps the shadow of what some lanes leave, since they may wait while others run on. */
  void onArrival(DataFlow flow, int lanes) {
    Value value = flow.sources().getFirst();
    shadows.define(shadows.left, lanes);
    for (int rest = lanes & shadows.lanes(value.slot()); rest != 0; rest &= rest - 1) {
      int lane = Integer.numberOfTrailingZeros(rest);
      shadows.set(
          shadows.left,
          lane,
          shadows.bits(value, lane),
          (shadows.gaps(value.slot()) >>> lane & 1) != 0,
          shadows.origin(value.slot()));
    }
  }

  /** Sets the shadows of the current step's destinations, before it completes for some lanes. */
  void follow(int lanes, int group, long[] values, Runnable completion) {
    DataFlow flow = warp.step().flow();
    Trials trials = new Trials(warp, flow.destinations(), completion);
    switch (flow.rule()) {
      case SHUFFLE -> shuffle(flow, lanes, group, values, trials);
      case MATRIX -> multiply(flow, lanes, trials);
      case VOTE, GROUP -> combine(flow, lanes, group, values, trials);
      default -> {}
    }
  }

  private void shuffle(DataFlow flow, int lanes, int group, long[] values, Trials trials) {
    Value result = flow.destinations().getFirst();
    if (result.slot() == Program.SINK) {
      return;
    }
    long[] actual = values.clone();
    Arrays.setAll(values, lane -> lane);
    long[] found = trials.results()[0];
    System.arraycopy(actual, 0, values, 0, Lanes.COUNT);
    Value chooser = flow.sources().get(1);
    Origin absence = null;
    for (int rest = lanes; rest != 0; rest &= rest - 1) {
      int lane = Integer.numberOfTrailingZeros(rest);
      int source = (int) found[lane] & (Lanes.COUNT - 1);
      if (shadows.bits(chooser, lane) % Lanes.COUNT != 0) {
        shadows.set(result.slot(), lane, result.bits(), false, shadows.origin(chooser.slot()));
      } else if ((group >>> source & 1) == 0) {
        absence = absence != null ? absence : absence(lane, source);
        shadows.set(result.slot(), lane, result.bits(), false, absence);
      } else if (shadows.bits(shadows.left, source) != 0) {
        shadows.set(
            result.slot(),
            lane,
            shadows.bits(shadows.left, source),
            (shadows.gaps(shadows.left) >>> source & 1) != 0,
            shadows.origin(shadows.left));
      } else {
        shadows.define(result.slot(), 1 << lane);
      }
    }
    flow.destinations().stream().skip(1).forEach(inRange -> shadows.define(inRange.slot(), lanes));
  }

  private Origin absence(int lane, int source) {
    String why =
        (warp.live() >>> source & 1) != 0
            ? "is not in the mask"
            : (long) warp.index * Lanes.COUNT + source < warp.block.grid.request.block().count()
                ? "has exited"
                : "lies beyond the block's last thread";
    return new Origin(
        warp.position(),
        warp,
        lane,
        () ->
            "reads lane %d, which %s. Let every lane that is read take part, or leave its value out"
                .formatted(source, why));
  }

  private void multiply(DataFlow flow, int lanes, Trials trials) {
    Value undefined =
        flow.sources().stream()
            .filter(source -> shadows.lanes(source.slot()) != 0)
            .findFirst()
            .orElse(null);
    if (undefined == null) {
      define(flow, lanes);
    } else {
      set(
          flow,
          lanes,
          trials.varySources(flow, shadows).changedBits(false),
          shadows.origin(undefined.slot()));
    }
  }

  private void combine(DataFlow flow, int lanes, int group, long[] values, Trials trials) {
    if ((shadows.lanes(shadows.left) & group) == 0) {
      define(flow, lanes);
    } else if (flow.rule() == Rule.VOTE) {
      set(
          flow,
          lanes,
          trials.vary(values, shadows, shadows.left).changedBits(false),
          shadows.origin(shadows.left));
    } else {
      long[][] all = new long[flow.destinations().size()][Lanes.COUNT];
      Arrays.stream(all).forEach(bits -> Arrays.fill(bits, -1));
      set(flow, lanes, all, shadows.origin(shadows.left));
    }
  }

  private void define(DataFlow flow, int lanes) {
    flow.destinations().forEach(destination -> shadows.define(destination.slot(), lanes));
  }

  private void set(DataFlow flow, int lanes, long[][] changed, Origin origin) {
    for (int i = 0; i < changed.length; i++) {
      Value destination = flow.destinations().get(i);
      for (int rest = lanes; rest != 0; rest &= rest - 1) {
        int lane = Integer.numberOfTrailingZeros(rest);
        long undefined =
            Computations.wholeElements(changed[i][lane], flow.elementBits()) & destination.bits();
        shadows.set(destination.slot(), lane, undefined, false, origin);
      }
    }
  }
}
