package dev.warpjar.backend.fake.effect;

import dev.warpjar.backend.fake.code.Access;
import dev.warpjar.backend.fake.code.Ordering;
import dev.warpjar.backend.fake.decode.Operation;
import dev.warpjar.backend.fake.link.InstructionDecoding;
import dev.warpjar.backend.fake.machine.AsyncObserver;
import dev.warpjar.backend.fake.machine.Block;
import dev.warpjar.backend.fake.machine.Warp;
import dev.warpjar.backend.fake.memory.Space;
import dev.warpjar.fake.Finding.Kind;
import java.util.function.Supplier;

/**
 * {@code cp.async.bulk} and {@code cp.reduce.async.bulk}. A copy reads its source at once. It
 * writes global memory at once too, and shared memory when it is awaited.
 */
final class BulkCopy {
  private static final int ALIGNMENT = 16;

  /** What a copy to shared memory brings, once it has been read. */
  interface Cargo {
    void addTo(Delivery delivery, long destination);
  }

  /** Works out a lane's source before its copy starts, and returns what reads it. */
  interface Source {
    Supplier<Cargo> find(Warp warp, int lane);
  }

  private BulkCopy() {}

  static Operation decode(InstructionDecoding instruction) {
    instruction.takeOne("async");
    if (instruction.take("commit_group")) {
      return (WarpOperation)
          (warp, lanes) -> warp.observer().async().onCommit(AsyncObserver.Group.COPIES, lanes);
    }
    if (instruction.take("wait_group")) {
      var group =
          instruction.take("read") ? AsyncObserver.Group.COPY_SOURCES : AsyncObserver.Group.COPIES;
      int left = (int) instruction.integer(0);
      return (WarpOperation) (warp, lanes) -> warp.observer().async().onWait(group, lanes, left);
    }
    if (instruction.modifiers().stream().anyMatch(word -> word.startsWith("im2col"))) {
      throw InstructionSet.absent("tensor copies in the mode im2col");
    }
    if (instruction.take("prefetch")) {
      instruction.takePrefixed("");
      return (_, _) -> {};
    }
    instruction.take("L2::cache_hint");
    instruction.take("cta_group::1");
    String operation =
        instruction.take("reduce") ? instruction.takeOne(Combination.OPERATIONS) : "";
    Space to = instruction.takeSpace();
    Space from = instruction.takeSpace();
    instruction.takeOne(to == Space.SHARED ? "mbarrier::complete_tx::bytes" : "bulk_group");
    if (instruction.take("tensor")) {
      return to == Space.SHARED
          ? TensorCopy.load(instruction)
          : TensorCopy.store(instruction, operation);
    }
    instruction.take("noftz");
    Combination combination =
        operation.isEmpty()
            ? Combination.OVERWRITING
            : Combination.of(
                operation,
                instruction.takeOne(
                    "b32", "u32", "s32", "b64", "u64", "s64", "f16", "bf16", "f32", "f64"),
                to == Space.GLOBAL);
    Access source = instruction.access(1, from, Ordering.WEAK);
    int sizes = instruction.source(2, "u32");
    if (to == Space.SHARED) {
      return toShared(
          instruction,
          3,
          ALIGNMENT,
          combination,
          (warp, lane) ->
              () -> {
                byte[] data = read(warp, lane, source, sizes);
                return (delivery, destination) -> delivery.add(destination, data, 0, data.length);
              });
    }
    Access destination = instruction.access(0, to, Ordering.WEAK);
    return WarpOperation.eachLane(
        (warp, lane) -> {
          warp.memory.requireAligned(destination, lane, ALIGNMENT);
          warp.observer().async().onGroupedCopy(lane);
          byte[] data = read(warp, lane, source, sizes);
          combination.send(warp, lane, destination.addressOf(warp, lane), data, 0, data.length);
        });
  }

  private static byte[] read(Warp warp, int lane, Access source, int sizes) {
    int bytes = (int) warp.register(sizes)[lane];
    if (bytes < 0 || bytes > BarrierState.MAX_COUNT || bytes % ALIGNMENT != 0) {
      throw warp.fault(
          Kind.ILLEGAL_INSTRUCTION,
          lane,
          "copies %d bytes. Give a multiple of 16 that shared memory holds".formatted(bytes));
    }
    warp.memory.requireAligned(source, lane, ALIGNMENT);
    byte[] data = new byte[bytes];
    warp.async.read(lane, source.space(), source.addressOf(warp, lane), bytes, Long.BYTES, data, 0);
    return data;
  }

  /** Decodes the destination, the barrier at an index and any mask after it. */
  static Operation toShared(
      InstructionDecoding instruction,
      int barrierIndex,
      int alignment,
      Combination combination,
      Source source) {
    Access to = instruction.access(0, Space.SHARED, Ordering.WEAK);
    Access barrier = instruction.access(barrierIndex, Space.SHARED, Ordering.WEAK);
    int masks =
        instruction.take("multicast::cluster") ? instruction.source(barrierIndex + 1, "b16") : -1;
    return WarpOperation.eachLane(
        (warp, lane) -> {
          warp.memory.requireAligned(to, lane, alignment);
          long destination = to.addressOf(warp, lane);
          long counter = barrier.addressOf(warp, lane);
          Supplier<Cargo> reading = source.find(warp, lane);
          if (masks >= 0) {
            warp.observer().async().onUntrackedRead(lane, AsyncObserver.Proxy.ASYNC);
            multicast(
                warp,
                lane,
                (int) warp.register(masks)[lane] & 0xFFFF,
                destination,
                counter,
                reading.get());
            return;
          }
          Delivery delivery = new Delivery(warp, lane, counter, combination);
          reading.get().addTo(delivery, destination);
          delivery.send();
        });
  }

  private static void multicast(
      Warp warp, int lane, int mask, long destination, long counter, Cargo cargo) {
    Block block = warp.block;
    if (mask >>> block.cluster.length != 0) {
      throw warp.fault(
          Kind.ILLEGAL_INSTRUCTION,
          lane,
          "has the mask 0x%x in a cluster of %d blocks. Launch larger clusters, or name fewer blocks"
              .formatted(mask, block.cluster.length));
    }
    for (int rest = mask; rest != 0; rest &= rest - 1) {
      int rank = Integer.numberOfTrailingZeros(rest);
      Delivery delivery =
          new Delivery(warp, lane, block.addressIn(rank, counter), Combination.OVERWRITING);
      cargo.addTo(delivery, block.addressIn(rank, destination));
      delivery.send();
    }
  }
}
