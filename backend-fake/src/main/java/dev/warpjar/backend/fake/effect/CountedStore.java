package dev.warpjar.backend.fake.effect;

import dev.warpjar.backend.fake.code.Access;
import dev.warpjar.backend.fake.code.Ordering;
import dev.warpjar.backend.fake.decode.Operation;
import dev.warpjar.backend.fake.link.InstructionDecoding;
import dev.warpjar.backend.fake.machine.Warp;
import dev.warpjar.backend.fake.memory.Page;
import dev.warpjar.backend.fake.memory.Space;

/**
 * {@code st.async} and {@code red.async}: writes to shared memory that an {@code mbarrier} counts.
 */
final class CountedStore {
  private CountedStore() {}

  static Operation decode(InstructionDecoding instruction) {
    instruction.takeOne("mbarrier::complete_tx::bytes");
    instruction.takeAny("weak", "relaxed");
    instruction.take("cluster");
    Space space = instruction.takeSpace();
    Access to = instruction.access(0, space, Ordering.WEAK);
    Access barrier = instruction.access(2, space, Ordering.WEAK);
    String operation =
        instruction.opcode().equals("red") ? instruction.takeOne(Combination.OPERATIONS) : "";
    Elements elements = Elements.take(instruction);
    Combination combination =
        operation.isEmpty()
            ? Combination.OVERWRITING
            : Combination.of(operation, elements.type(), false);
    int[] values = elements.matching(instruction.sources(1, elements.type()));
    return WarpOperation.eachLane(
        (warp, lane) -> {
          Page data = new Page(Space.LOCAL, 0, elements.totalBytes());
          for (int i = 0; i < values.length; i++) {
            data.put(i * elements.bytes(), elements.bytes(), warp.register(values[i])[lane]);
          }
          warp.memory.requireAligned(to, lane, data.bytes.length);
          Delivery delivery =
              new Delivery(warp, lane, sharedAddress(barrier, warp, lane), combination);
          delivery.add(sharedAddress(to, warp, lane), data.bytes, 0, data.bytes.length);
          delivery.send();
        });
  }

  private static long sharedAddress(Access access, Warp warp, int lane) {
    return access.addressOf(warp, lane)
        - (access.space() == Space.GENERIC ? Space.SHARED.window : 0);
  }
}
