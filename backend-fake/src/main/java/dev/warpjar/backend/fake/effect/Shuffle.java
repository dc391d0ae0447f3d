package dev.warpjar.backend.fake.effect;

import dev.warpjar.backend.fake.code.Program;
import dev.warpjar.backend.fake.decode.Operation;
import dev.warpjar.backend.fake.link.InstructionDecoding;
import dev.warpjar.backend.fake.machine.Collective;
import dev.warpjar.backend.fake.machine.Threads;
import dev.warpjar.backend.fake.machine.Warp;
import dev.warpjar.backend.fake.memory.Page;
import java.util.Locale;

/**
 * {@code shfl.sync}. A lane that reads one outside its group gets poison: the ISA leaves that open.
 */
record Shuffle(Mode mode, int result, int inRange, int laneOperand, int boundsOperand)
    implements Collective.Completion {
  private static final int LANE = Warp.COUNT - 1;

  enum Mode {
    UP,
    DOWN,
    BFLY,
    IDX
  }

  static Operation decode(InstructionDecoding instruction) {
    instruction.takeOne("sync");
    String mode = instruction.takeOne("up", "down", "bfly", "idx");
    String type = instruction.takeOne("b32");
    int[] results = instruction.destinations(0);
    var shuffle =
        new Shuffle(
            Mode.valueOf(mode.toUpperCase(Locale.ROOT)),
            results[0],
            results.length > 1 ? results[1] : Program.SINK,
            instruction.source(2, type),
            instruction.source(3, type));
    return Votes.collective(
        new Collective(mode, instruction.source(4, type), instruction.source(1, type), shuffle));
  }

  @Override
  public void complete(Threads warp, int lanes, int group, long[] values) {
    long[] results = warp.register(result);
    long[] inRanges = warp.register(inRange);
    long[] laneOperands = warp.register(laneOperand);
    long[] boundsOperands = warp.register(boundsOperand);

    for (int rest = lanes; rest != 0; rest &= rest - 1) {
      int lane = Integer.numberOfTrailingZeros(rest);
      int operand = (int) laneOperands[lane] & LANE;
      int segment = (int) boundsOperands[lane] >> Byte.SIZE & LANE;
      int bound = (lane & segment) | ((int) boundsOperands[lane] & LANE & ~segment);
      int source =
          switch (mode) {
            case UP -> lane - operand;
            case DOWN -> lane + operand;
            case BFLY -> lane ^ operand;
            case IDX -> (lane & segment) | (operand & ~segment);
          };
      boolean valid = mode == Mode.UP ? source >= bound : source <= bound;
      source = valid ? source : lane;
      // The poison's low bits tell an observer which lane is absent.
      results[lane] =
          (group >>> source & 1) != 0 ? values[source] : (Page.POISON & -Warp.COUNT) | source;
      inRanges[lane] = valid ? 1 : 0;
    }
  }
}
