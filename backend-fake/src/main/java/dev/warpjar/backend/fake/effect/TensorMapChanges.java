package dev.warpjar.backend.fake.effect;

import dev.warpjar.backend.fake.code.Access;
import dev.warpjar.backend.fake.code.Ordering;
import dev.warpjar.backend.fake.decode.Operation;
import dev.warpjar.backend.fake.decode.UnsupportedInstruction;
import dev.warpjar.backend.fake.link.InstructionDecoding;
import dev.warpjar.backend.fake.memory.Space;
import dev.warpjar.backend.fake.memory.TensorDescriptor;
import dev.warpjar.backend.fake.memory.TensorDescriptor.Field;
import java.util.Arrays;
import java.util.Locale;

/**
 * {@code tensormap.replace} and {@code tensormap.cp_fenceproxy}, with which a kernel builds maps.
 */
final class TensorMapChanges {
  private TensorMapChanges() {}

  static Operation decode(InstructionDecoding instruction) {
    return instruction.takeOne("replace", "cp_fenceproxy").equals("replace")
        ? replace(instruction)
        : publish(instruction);
  }

  private static Operation replace(InstructionDecoding instruction) {
    instruction.takeOne("tile");
    instruction.takeOne("b1024");
    String name =
        instruction.takeOne(
            Arrays.stream(Field.values())
                .map(field -> field.name().toLowerCase(Locale.ROOT))
                .toArray(String[]::new));
    Field field = Field.valueOf(name.toUpperCase(Locale.ROOT));
    Access map = instruction.access(0, instruction.takeSpace(), Ordering.WEAK);
    int last = instruction.operandCount() - 1;
    long dimension = last > 1 ? instruction.integer(1) : 0;
    if (dimension < 0 || dimension >= TensorDescriptor.MOST_DIMENSIONS) {
      throw new UnsupportedInstruction("a tensor has no dimension " + dimension);
    }
    Access place = map.plus(field.offsetOf((int) dimension));
    int values = instruction.source(last, instruction.takeOne("b32", "b64"));
    return WarpOperation.eachLane(
        (warp, lane) ->
            warp.memory.store(place, lane, field.bytes, field.encode(warp.register(values)[lane])));
  }

  /** The warp meets, and its first lane copies for all. */
  private static WarpOperation publish(InstructionDecoding instruction) {
    instruction.takePrefixed("");
    instruction.converge();
    Access to = instruction.access(0, Space.GLOBAL, Ordering.WEAK);
    Access from = instruction.access(1, Space.SHARED, Ordering.WEAK);
    return (warp, lanes) -> {
      int lane = Integer.numberOfTrailingZeros(lanes);
      warp.observer().onWarpSync(lanes);
      for (int at = 0; at < TensorDescriptor.BYTES; at += Long.BYTES) {
        warp.memory.store(
            to.plus(at), lane, Long.BYTES, warp.memory.load(from.plus(at), lane, Long.BYTES));
      }
      warp.observer().onWarpSync(lanes);
    };
  }
}
