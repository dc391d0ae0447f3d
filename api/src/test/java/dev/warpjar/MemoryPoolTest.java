package dev.warpjar;

import static dev.warpjar.Fixture.ONE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.mockito.ArgumentMatchers.anyLong;
import static org.mockito.ArgumentMatchers.eq;
import static org.mockito.Mockito.inOrder;
import static org.mockito.Mockito.never;
import static org.mockito.Mockito.spy;
import static org.mockito.Mockito.verify;

import dev.warpjar.model.DeviceOutOfMemoryException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.mockito.ArgumentMatchers;
import org.mockito.InOrder;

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
  void anOrderedAllocationAndItsFreeGoOnTheUsersStreamWithoutAWait() {
    try (var f = new Fixture<>(spy(new FullDriver()))) {
      DeviceStream stream = f.gpu.newStream();
      long handle;
      try (StreamLoan loan = stream.lend()) {
        handle = loan.streamHandle();
      }
      try (var array = f.gpu.pool().on(stream).allocateInts(1)) {
        f.store.launch(ONE.on(stream), array, 1);
      }

      InOrder order = inOrder(f.driver);
      order.verify(f.driver).allocateFromPool(anyLong(), eq(handle), anyLong(), eq(4L));
      order.verify(f.driver).launch(anyLong(), eq(handle), anyLong(), ArgumentMatchers.any());
      order.verify(f.driver).freeToPool(anyLong(), eq(handle), anyLong());
      verify(f.driver, never()).isStreamDone(anyLong(), anyLong());
      verify(f.driver, never()).recordEvent(anyLong(), anyLong(), anyLong());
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
  void aTrimFirstSettlesTheFreesOfEachStreamOnce() {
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
      f.gpu.pool().trim();
      assertThat(calls).containsExactly("settle", "settle", "trim", "trim");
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
