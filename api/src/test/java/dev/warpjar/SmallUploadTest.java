package dev.warpjar;

import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A small upload may return before it has arrived. The driver here runs work only when polled. */
class SmallUploadTest {
  @AutoClose private final Fixture<FullDriver> f = new Fixture<>(new FullDriver());

  private int onDevice() {
    return f.driver.memory.firstEntry().getValue().get(JAVA_INT_UNALIGNED, 0);
  }

  @Test
  void aLaunchOnAnyStreamFollowsIt() {
    int[] source = {7, 7};
    var array = f.gpu.upload(source);
    source[1] = 8;
    assertThat(onDevice()).isZero();
    f.store.launch(Fixture.ONE.on(f.gpu.newStream()), array, 9);
    assertThat(array.toArray()).containsExactly(9, 7);
  }

  @Test
  void aRequestTravelsOnOneStreamAndWaitsOnce() {
    List<String> calls = new ArrayList<>();
    Set<Long> streams = new HashSet<>();
    FullDriver driver =
        new FullDriver() {
          @Override
          void queue(long stream, BooleanSupplier step) {
            streams.add(stream);
            calls.add("queue");
            super.queue(stream, step);
          }

          @Override
          public synchronized boolean isStreamDone(long context, long stream) {
            calls.add("poll");
            return super.isStreamDone(context, stream);
          }
        };
    try (var own = new Fixture<>(driver)) {
      for (int i = 0; i < 3; i++) {
        calls.clear();
        streams.clear();
        try (var x = own.gpu.upload(new int[] {1, i})) {
          own.store.launch(Fixture.ONE, x, 5);
          assertThat(x.toArray()).containsExactly(5, i);
        }
      }
      assertThat(streams).hasSize(1);
      assertThat(calls).containsOnlyOnce("poll").endsWith("poll");
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aSecondStreamDoesNotWaitForTheFirstOnesKernels(boolean firstIsBusy) {
    var other = f.gpu.allocateInts(1);
    var copy = f.gpu.allocateInts(2);
    var array = f.gpu.upload(new int[] {6, 7});
    f.driver.holdKernels(true);
    if (firstIsBusy) {
      f.store.launch(Fixture.ONE, other, 1);
    }
    f.store.launch(Fixture.ONE, array, 6);

    DeviceStream second = f.gpu.newStream();
    array.copyTo(copy, second);
    assertThat(second.synchronize(Duration.ofSeconds(10))).isTrue();
    assertThat(copy.toArray()).containsExactly(6, 7);
    assertThat(f.gpu.defaultStream().isIdle()).isFalse();
  }

  @Test
  void aLoanAndAGraphSeeIt() {
    var lent = f.gpu.upload(new int[] {7});
    try (StreamLoan loan = f.gpu.newStream().lend()) {
      assertThat(loan.address(lent)).isNotZero();
      assertThat(onDevice()).isEqualTo(7);
    }
    var recorded = f.gpu.upload(new int[] {8});
    f.gpu.defaultStream().recordGraph(() -> recorded.copyTo(lent)).launch(f.gpu.newStream());
    assertThat(lent.toArray()).containsExactly(8);
  }

  @Test
  void thoseThatNothingUsesTakeBoundedMemory() {
    List<DeviceArray.OfInt> arrays = new ArrayList<>();
    int pinnedHalfway = 0;
    for (int i = 0; i < 10_000; i++) {
      arrays.add(f.gpu.upload(new int[] {i}));
      pinnedHalfway = i == 5000 ? f.driver.pinnedBuffers() : pinnedHalfway;
    }
    assertThat(f.driver.pinnedBuffers()).isEqualTo(pinnedHalfway);
    for (int i = 0; i < arrays.size(); i += 7) {
      assertThat(arrays.get(i).toArray()).containsExactly(i);
    }
  }

  @Test
  void oneThatIsClosedUnusedDoesNotLandInTheNextArray() {
    f.gpu.upload(new int[] {7}).close();
    var next = f.gpu.allocateInts(1);
    next.fill(8);
    f.gpu.synchronize();
    assertThat(next.toArray()).containsExactly(8);
  }

  @Test
  void aGraphThatCopiesTheArrayWaitsForIt() {
    var array = f.gpu.allocateInts(1);
    var copy = f.gpu.allocateInts(1);
    DeviceGraph graph = f.gpu.defaultStream().recordGraph(() -> array.copyTo(copy));
    array.copyFrom(new int[] {7});
    graph.launch();
    assertThat(onDevice()).isEqualTo(7);
  }

  @Test
  void itHasArrivedWheneverTheAddressIsKnown() {
    var array = f.gpu.upload(new int[] {7});
    assertThat(array.address()).isNotZero();
    assertThat(onDevice()).isEqualTo(7);
    array.copyFrom(new int[] {8});
    assertThat(onDevice()).isEqualTo(8);
  }

  @Test
  void itHasArrivedIfAKernelCouldHaveKeptTheAddress() {
    var array = f.gpu.allocateInts(1);
    f.store.launch(Fixture.ONE, array, 9);
    array.copyFrom(new int[] {8});
    assertThat(onDevice()).isEqualTo(8);
  }

  @Test
  void noneOverwritesTheStagedBytesOfAnEarlierOne() {
    Random random = new Random(1);
    List<byte[]> sources = new ArrayList<>();
    List<DeviceArray.OfByte> arrays = new ArrayList<>();
    for (int i = 0; i < 40; i++) {
      sources.add(new byte[1 + random.nextInt(1 << random.nextInt(16, 22))]);
      random.nextBytes(sources.getLast());
      arrays.add(f.gpu.allocateBytes(sources.getLast().length));
    }
    f.gpu.synchronize();
    for (int i = 0; i < arrays.size(); i++) {
      arrays.get(i).copyFrom(sources.get(i));
    }
    for (int i = 0; i < arrays.size(); i++) {
      assertThat(Arrays.mismatch(arrays.get(i).toArray(), sources.get(i))).isEqualTo(-1);
    }
  }
}
