package dev.warpjar;

import static dev.warpjar.Fixture.ONE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.mockito.Mockito.clearInvocations;
import static org.mockito.Mockito.spy;
import static org.mockito.Mockito.verifyNoInteractions;

import dev.warpjar.model.DeviceOutOfMemoryException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class MemoryPoolTest {
  private static final String DRIVERS = "dev.warpjar.LifetimeTest#drivers";

  @ParameterizedTest
  @MethodSource(DRIVERS)
  void theBudgetIsExactAndRecoverable(ManualDriver driver) {
    try (var f = new Fixture<>(driver);
        MemoryPool pool = f.gpu.newPool(100)) {
      var first = pool.allocateBytes(60);
      var _ = pool.allocateBytes(40);
      assertThatExceptionOfType(DeviceOutOfMemoryException.class)
          .isThrownBy(() -> pool.allocateBytes(1))
          .withMessageContaining("uses 100 of its budget of 100");

      first.close();
      assertThat(pool.usedBytes()).isEqualTo(40);
      assertThat(pool.allocateBytes(60).length()).isEqualTo(60);
      assertThat(f.gpu.pool().usedBytes()).isZero();
    }
  }

  @ParameterizedTest
  @MethodSource(DRIVERS)
  void outOfMemoryFirstWaitsForClosedArrays(ManualDriver driver) {
    long most = ManualDriver.MEMORY_BYTES * 3 / 4;
    try (var f = new Fixture<>(driver)) {
      try (var used = f.gpu.allocateBytes(most)) {
        f.store.launch(ONE, used, 1);
        assertThatExceptionOfType(DeviceOutOfMemoryException.class)
            .isThrownBy(() -> f.gpu.allocateBytes(most))
            .withMessageContaining("Cannot allocate " + most + " bytes on Manual 0");
      }
      assertThat(f.gpu.allocateBytes(most).length()).isEqualTo(most);
      assertThat(f.gpu.pool().usedBytes()).isEqualTo(most);
    }
  }

  @Test
  void anOrderedLoopRunsAheadOfTheDeviceInOneBlock() {
    try (var f = new Fixture<>(new FullDriver())) {
      Allocator ordered = f.gpu.pool().on(f.gpu.defaultStream());
      f.driver.holdKernels(true);
      for (int i = 0; i < 100; i++) {
        try (var array = ordered.allocateInts(1)) {
          f.store.launch(ONE, array, i);
        }
      }
      assertThat(f.driver.memory).hasSize(1);
    }
  }

  @ParameterizedTest
  @MethodSource(DRIVERS)
  void aSteadyLoopMakesNoDriverCall(ManualDriver driver) {
    try (var f = new Fixture<>(spy(driver))) {
      for (int i = 0; i < 50; i++) {
        try (var _ = f.gpu.allocateFloats(1000);
            var _ = f.gpu.allocateBytes(1 << 20)) {
          if (i == 0) {
            clearInvocations(f.driver);
          }
        }
      }
      verifyNoInteractions(f.driver);
    }
  }

  @ParameterizedTest
  @MethodSource(DRIVERS)
  void aBlockThatQueuedWorkUsesServesNoOtherStream(ManualDriver driver) {
    try (var f = new Fixture<>(driver)) {
      driver.holdKernels(true);
      try (var closed = f.gpu.allocateInts(1)) {
        f.store.launch(ONE, closed, 1);
      }
      var next = f.gpu.allocateInts(1);
      next.fill(2, f.gpu.newStream());
      assertThat(next.toArray()).containsExactly(2);
      driver.holdKernels(false);
      f.gpu.synchronize();
      assertThat(next.toArray()).containsExactly(2);
    }
  }

  @ParameterizedTest
  @MethodSource(DRIVERS)
  void sizesThatNeverComeAgainDoNotPileUp(ManualDriver driver) {
    try (var f = new Fixture<>(driver);
        MemoryPool pool = f.gpu.newPool(100_000)) {
      for (long bytes = 1000; bytes <= 100_000; bytes += 1000) {
        pool.allocateBytes(bytes).close();
        assertThat(pool.reservedBytes()).isLessThanOrEqualTo(100_000);
      }
    }
  }

  @ParameterizedTest
  @MethodSource(DRIVERS)
  void anotherPoolsCacheGivesWayWhenTheDeviceIsFull(ManualDriver driver) {
    long most = ManualDriver.MEMORY_BYTES * 3 / 4;
    try (var f = new Fixture<>(driver)) {
      f.gpu.newPool(most).allocateBytes(most).close();
      assertThat(f.gpu.allocateBytes(most).length()).isEqualTo(most);
    }
  }

  @Test
  void arraysOutliveTheirPool() {
    try (var f = new Fixture<>(new FullDriver())) {
      DeviceArray.OfInt array;
      try (MemoryPool pool = f.gpu.newPool(1000)) {
        array = pool.upload(new int[] {1, 2});
      }
      assertThat(array.toArray()).containsExactly(1, 2);
      int before = f.driver.liveObjects();
      array.close();
      assertThat(f.driver.liveObjects()).isLessThanOrEqualTo(before - 3);
    }
  }

  @Test
  void aTrimFirstSettlesItsFrees() {
    List<String> calls = new ArrayList<>();
    FullDriver driver =
        new FullDriver() {
          @Override
          public boolean settleFrees(long context, long stream) {
            return calls.add("settle");
          }

          @Override
          public void trimPool(long context, long pool, long keptBytes) {
            calls.add("trim");
          }
        };
    try (var f = new Fixture<>(driver)) {
      f.gpu.pool().on(f.gpu.newStream()).allocateInts(1).close();
      f.gpu.pool().on(f.gpu.defaultStream()).allocateInts(1).close();
      f.gpu.pool().trim();
      assertThat(calls).containsExactly("settle", "trim");
      assertThat(f.driver.memory).isEmpty();
    }
  }

  @Test
  void anEmptyArrayNeverReachesTheDriver() {
    try (var f = new Fixture<>(new FullDriver());
        var empty = f.gpu.upload(new float[0])) {
      empty.fill(1);
      assertThat(empty.toArray()).isEmpty();
      assertThat(f.driver.memory).isEmpty();
    }
  }
}
