package dev.warpjar.algorithms;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import dev.warpjar.Device;
import dev.warpjar.DeviceGraph;
import dev.warpjar.DeviceOptions;
import dev.warpjar.DeviceStream;
import dev.warpjar.MemoryPool;
import dev.warpjar.algorithms.kernels.OwnTypes;
import dev.warpjar.fake.FakeBackend;
import dev.warpjar.junit.KernelTest;
import dev.warpjar.model.DeviceOutOfMemoryException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Streams, graphs, pools and refusals. */
class QueueingTest {
  @KernelTest
  void asInTheManual(Device gpu) {
    try (var memory = gpu.newScope()) {
      var keys = memory.upload(new int[] {7, 2, 7, 2});
      var values = memory.upload(new float[] {1, 2, 3, 4});
      var groups = memory.allocateInts(4);
      var sums = memory.allocateFloats(4);

      try (Algorithms algorithms = Algorithms.open(gpu)) {
        algorithms.sortByKey(keys, values); // in place, stable and queued
        algorithms.byKey(keys).sum(values, sums); // 6, 4
        long count = algorithms.unique(keys, groups); // 2, 7; the only wait
        assertThat(sums.slice(0, count).toArray()).containsExactly(6, 4);
      }
      assertThat(groups.slice(0, 2).toArray()).containsExactly(2, 7);
    }
  }

  @KernelTest
  void aGraphSortsAndSumsWhateverItsArraysHoldAtEachReplay(Device gpu) {
    Trials.run(
        gpu,
        "graph",
        List.of(9000),
        (algorithms, memory, n, random) -> {
          DeviceStream stream = memory.newStream();
          Algorithms queued = algorithms.on(stream);
          var keys = memory.allocateInts(n);
          var firsts = memory.allocateInts(n);
          var count = memory.allocateLongs(1);
          DeviceGraph graph =
              memory.own(
                  stream.recordGraph(
                      () -> {
                        queued.sort(keys);
                        queued.unique(keys, firsts, count);
                        queued.inclusiveSum(keys, keys);
                      }));
          for (int replay = 0; replay < 2; replay++) {
            int[] values = random.ints(n, 0, 3000).toArray();
            keys.copyFrom(values);

            graph.launch();

            Arrays.sort(values);
            assertThat(count.toArray()).containsExactly(Arrays.stream(values).distinct().count());
            Arrays.parallelPrefix(values, Integer::sum);
            assertArrayEquals(values, keys.toArray());
          }
        });
  }

  @KernelTest
  void threadsShareOneOnStreamsOfTheirOwnOrOnTheSame(Device gpu) {
    try (Algorithms algorithms = Algorithms.open(gpu)) {
      IntStream.range(0, 6)
          .parallel()
          .forEach(
              seed -> {
                int[] values = new Random(seed).ints(3000).toArray();
                try (var keys = gpu.upload(values);
                    DeviceStream stream = gpu.newStream()) {
                  (seed % 2 == 0 ? algorithms : algorithms.on(stream)).sort(keys);
                  assertArrayEquals(Arrays.stream(values).sorted().toArray(), keys.toArray());
                }
              });
    }
  }

  @KernelTest
  void scratchCountsAgainstABudgetAndAFailureLeavesTheKeys(Device gpu) {
    int[] values = new Random(1).ints(5000).toArray();
    try (Algorithms algorithms = Algorithms.open(gpu);
        var keys = gpu.upload(values);
        MemoryPool small = gpu.newPool(21_000);
        MemoryPool enough = gpu.newPool(40_000)) {
      assertThatThrownBy(() -> algorithms.using(small).sort(keys))
          .isInstanceOf(DeviceOutOfMemoryException.class);
      assertArrayEquals(values, keys.toArray());

      for (int i = 0; i < 3; i++) {
        algorithms.using(enough).sort(keys);
      }
      assertThat(keys.toArray()).isSorted();
    }
  }

  @Test
  void aSortLoadsOnlyItsOwnKernels() {
    List<String> loaded = new ArrayList<>();
    DeviceOptions options =
        DeviceOptions.DEFAULT.withLoadListener(request -> loaded.add(request.area().name()));
    try (Device gpu = Device.open(new FakeBackend(), options);
        Algorithms algorithms = Algorithms.open(gpu)) {
      assertThat(loaded).isEmpty();
      algorithms.sort(gpu.upload(new float[3]));
      assertThat(loaded).containsExactly("sort32");
    }
  }

  /** Any launch would be fatal, so a device that still works proves that nothing ran. */
  @Test
  void wrongArraysAreRefusedBeforeAnythingIsQueued() {
    try (Device gpu = Device.open(FakeBackend.builder().loseDeviceAtLaunch(1).build());
        Device other = Device.open(new FakeBackend())) {
      Algorithms it = Algorithms.open(gpu);
      OwnTypes mine = OwnTypes.load(gpu);
      var a = gpu.allocateInts(8);
      var b = gpu.allocateInts(8);
      var flags = gpu.allocateBytes(8);
      var count = gpu.allocateLongs(1);
      var huge = gpu.allocateShorts((1L << 31) + 1);

      refuses(() -> it.sort(a.slice(0, 4), a.slice(3, 4)), "In sort, sortedKeys overlaps keys");
      refuses(() -> it.sort(a, b.asFloats()), "one type");
      refuses(() -> it.sort(flags), "16 to 64 bits");
      refuses(() -> it.sort(other.allocateInts(1)), "another Device");
      refuses(() -> it.sortByKey(a, a), "overlaps");
      refuses(() -> it.sortByKey(a, b, b, a), "overlaps");
      refuses(() -> it.sortByKey(a, b.slice(0, 7)), "must have 8");
      refuses(() -> it.argSort(huge, a), "Give longs");
      refuses(() -> it.sum(a, b), "must have 1");
      refuses(() -> it.sum(a, b.asFloats().slice(0, 1)), "cannot be summed");
      refuses(() -> it.byRows(3).max(a, b), "rows of 3");
      refuses(() -> it.byKey(a).inclusiveSum(a, a), "out overlaps keys");
      refuses(() -> it.bySegments(b.slice(0, 0)).sum(a, count), "offsets is empty");
      refuses(() -> it.select(a, flags, a, count), "out overlaps in");
      refuses(() -> it.select(a, flags, b.slice(0, 7), count), "may get 8");
      refuses(() -> it.gather(a, b.asFloats(), gpu.allocateInts(8)), "ints or longs");
      refuses(() -> it.topK(a, 4, 5, b, count), "Give 0 to 4");
      refuses(() -> it.histogram(a, 1, Double.NaN, count), "finite range");
      refuses(() -> it.fillNormal(a, new Philox(1)), "floats or doubles");
      refuses(() -> Operator.of(mine.above()), "WARPJAR_OPERATOR");
      refuses(() -> it.select(a, Filter.of(mine.above(), 1f), b, count), "above takes float");
      refuses(() -> it.inclusiveScan(Operator.of(mine.compose()), a, b), "compose takes Line");
      b.close();
      assertThatIllegalStateException()
          .isThrownBy(() -> it.sort(b))
          .withMessageContaining("keys is a closed array");
      it.close();
      assertThatIllegalStateException()
          .isThrownBy(() -> it.unsigned().sort(a))
          .withMessageContaining("are closed");
      gpu.synchronize();
    }
  }

  private static void refuses(Runnable call, String words) {
    assertThatIllegalArgumentException().isThrownBy(call::run).withMessageContaining(words);
  }
}
