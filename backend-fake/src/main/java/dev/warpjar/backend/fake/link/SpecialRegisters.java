package dev.warpjar.backend.fake.link;

import dev.warpjar.backend.fake.code.Program.LaneValues;
import dev.warpjar.backend.fake.code.SharedLayout;
import dev.warpjar.backend.fake.decode.Lanes;
import dev.warpjar.backend.fake.decode.UnsupportedInstruction;
import dev.warpjar.backend.fake.machine.Block;
import dev.warpjar.backend.fake.machine.GridRequest;
import dev.warpjar.backend.fake.machine.Warp;
import dev.warpjar.model.Dim3;
import dev.warpjar.spi.DeviceAttribute;
import java.util.Arrays;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.IntToLongFunction;
import java.util.function.LongSupplier;
import java.util.function.ToLongFunction;

/** The registers that the device sets. */
final class SpecialRegisters {
  private static final long EPOCH_NANOS =
      System.currentTimeMillis() * 1_000_000 - System.nanoTime();

  private SpecialRegisters() {}

  /** Returns the reader of a register that changes while a thread runs. Cycles are nanoseconds. */
  static Optional<LongSupplier> timer(String name) {
    return switch (name) {
      case "%clock", "%clock64", "%globaltimer", "%globaltimer_lo" ->
          Optional.of(() -> EPOCH_NANOS + System.nanoTime());
      case "%clock_hi", "%globaltimer_hi" ->
          Optional.of(() -> (EPOCH_NANOS + System.nanoTime()) >>> Integer.SIZE);
      default -> Optional.empty();
    };
  }

  static LaneValues of(String name, String axis, SharedLayout shared) {
    return switch (name) {
      case "%tid" -> threadIndex(axis);
      case "%ntid" -> perLaunch(axis(axis, warp -> warp.block.grid.request.block()));
      case "%clusterid" ->
          axis(axis, warp -> warp.block.grid.request.clusterOf(warp.block.index()));
      case "%nclusterid" -> perLaunch(axis(axis, warp -> warp.block.grid.request.clusters()));
      case "%cluster_ctaid" ->
          axis(axis, warp -> Block.coordinates(warp.block.rank, warp.block.grid.request.cluster()));
      case "%cluster_ctarank" -> uniform(warp -> warp.block.rank);
      case "%cluster_nctaid" -> perLaunch(axis(axis, warp -> warp.block.grid.request.cluster()));
      case "%cluster_nctarank" -> uniform(warp -> warp.block.cluster.length);
      case "%is_explicit_cluster" ->
          uniform(warp -> warp.block.grid.request.manner().cluster() == null ? 0 : 1);
      case "%ctaid" -> axis(axis, warp -> warp.block.index());
      case "%nctaid" -> perLaunch(axis(axis, warp -> warp.block.grid.request.grid()));

      case "%laneid" -> byLane(lane -> lane);
      case "%lanemask_eq" -> byLane(lane -> 1L << lane);
      case "%lanemask_lt" -> byLane(lane -> (1L << lane) - 1);
      case "%lanemask_le" -> byLane(lane -> (2L << lane) - 1);
      case "%lanemask_ge" -> byLane(lane -> -(1L << lane));
      case "%lanemask_gt" -> byLane(lane -> -(2L << lane));
      case "%warpid" -> uniform(warp -> warp.index);
      case "%nwarpid" ->
          uniform(warp -> fact(warp, DeviceAttribute.MAX_THREADS_PER_MULTIPROCESSOR) / Warp.COUNT);
      case "%smid" ->
          uniform(warp -> warp.block.number() % fact(warp, DeviceAttribute.MULTIPROCESSOR_COUNT));
      case "%nsmid" -> uniform(warp -> fact(warp, DeviceAttribute.MULTIPROCESSOR_COUNT));
      case "%gridid" -> uniform(warp -> warp.block.grid.request.id());
      case "%envreg1" -> uniform(warp -> warp.block.grid.workspaceAddress() >>> Integer.SIZE);
      case "%envreg2" -> uniform(warp -> warp.block.grid.workspaceAddress() & 0xFFFF_FFFFL);
      case "%dynamic_smem_size" -> uniform(warp -> warp.block.grid.request.dynamicSharedBytes());
      case "%total_smem_size", "%aggr_smem_size" ->
          uniform(warp -> shared.staticBytes() + warp.block.grid.request.dynamicSharedBytes());
      case "%reserved_smem_offset_end", "%reserved_smem_offset_cap" ->
          constant(shared.reserve() + SharedLayout.RESERVED_BYTES);
      default -> constant(name.startsWith("%reserved_smem") ? shared.reserve() : 0);
    };
  }

  static LaneValues ofLaunch(ToLongFunction<GridRequest> fact) {
    return perLaunch(uniform(warp -> fact.applyAsLong(warp.block.grid.request)));
  }

  private static long fact(Warp warp, DeviceAttribute attribute) {
    return warp.block.grid.machine.profile().attribute(attribute);
  }

  private static LaneValues constant(long value) {
    return uniform(_ -> value);
  }

  private static LaneValues uniform(ToLongFunction<Warp> value) {
    return (warp, values) -> Arrays.fill(values, value.applyAsLong((Warp) warp));
  }

  private static LaneValues byLane(IntToLongFunction value) {
    return perLaunch((_, values) -> Arrays.setAll(values, value));
  }

  private static LaneValues axis(String axis, Function<Warp, Dim3> box) {
    ToLongFunction<Dim3> component = component(axis);
    return uniform(warp -> component.applyAsLong(box.apply(warp)));
  }

  private static LaneValues threadIndex(String axis) {
    ToLongFunction<Dim3> component = component(axis);
    return perLaunch(
        (warp, values) ->
            Arrays.setAll(values, lane -> component.applyAsLong(((Warp) warp).thread(lane))));
  }

  /** Marks values that are the same in each block. */
  private static LaneValues perLaunch(LaneValues same) {
    return new LaneValues() {
      @Override
      public void fill(Lanes warp, long[] values) {
        same.fill(warp, values);
      }

      @Override
      public boolean dependsOnBlock() {
        return false;
      }
    };
  }

  private static ToLongFunction<Dim3> component(String axis) {
    return switch (axis) {
      case "x" -> Dim3::x;
      case "y" -> Dim3::y;
      case "z" -> Dim3::z;
      case "w" -> _ -> 0;
      default -> throw new UnsupportedInstruction("it needs .x, .y or .z after its register");
    };
  }
}
