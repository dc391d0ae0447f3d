package dev.warpjar;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ScopeTest {
  @AutoClose private final Fixture<ManualDriver> f = new Fixture<>(new ManualDriver());

  @Test
  void closesAllThatItMadeTheNewestFirst() {
    List<String> closed = new ArrayList<>();
    try (Scope scope = f.gpu.newScope()) {
      scope.own(() -> closed.add("first"));
      scope.upload(new int[3]).asFloats();
      scope.allocateBytes(1).close();
      scope.newStream();
      scope.allocatePinned(8);
      scope.newScope().zeroedDoubles(2);
      scope.own(() -> closed.add("last"));
      assertThat(f.gpu.openResources()).hasSize(4);
    }
    assertThat(f.gpu.openResources()).isEmpty();
    assertThat(closed).containsExactly("last", "first");
  }

  @Test
  void aMemberThatThrowsKeepsNoOtherOpenAndAClosedScopeTakesNothing() {
    Scope scope = f.gpu.newScope();
    scope.allocateInts(1);
    scope.own(
        () -> {
          throw new IOException("stuck");
        });
    assertThatThrownBy(scope::close).hasMessageContaining("stuck");
    assertThatThrownBy(() -> scope.allocateInts(1)).hasMessageContaining("The scope is closed");
    assertThat(f.gpu.openResources()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 3, 100_000})
  void zeroedArraysAreZeroInABlockThatWasUsedBefore(int length) {
    for (Allocator allocator : List.of(f.gpu, f.gpu.pool().on(f.gpu.defaultStream()))) {
      try (var dirty = f.gpu.allocateInts(length)) {
        dirty.fill(7);
        f.gpu.synchronize();
      }
      try (var zeros = allocator.zeroedInts(length)) {
        assertThat(zeros.toArray()).isEqualTo(new int[length]);
      }
    }
  }

  @Test
  void aSegmentUploadsAsWholeElements() {
    MemorySegment segment = MemorySegment.ofArray(new long[] {1, 2});
    try (var longs = f.gpu.uploadLongs(segment)) {
      assertThat(longs.toArray()).containsExactly(1, 2);
    }
    assertThatThrownBy(() -> f.gpu.uploadLongs(segment.asSlice(4)))
        .hasMessageContaining("12 bytes are no whole number of longs");
    assertThat(f.gpu.openResources()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 5000})
  void anArrayThatNobodyCanCloseIsReportedAndNamedWhenMemoryRunsOut(int earlierArrays) {
    for (int i = 0; i < earlierArrays; i++) {
      f.gpu.allocateBytes(1).close();
    }
    f.gpu.upload(MemorySegment.ofArray(new long[100])).asLongs().close();
    List<String> log = new ArrayList<>();
    for (int round = 0; round < 200 && log.isEmpty(); round++) {
      System.gc();
      log.addAll(Fixture.logOf(() -> f.gpu.allocateBytes(1).close()));
    }
    assertThat(log)
        .singleElement()
        .asString()
        .contains("array of 800 bytes became unreachable", "Scope");
    try (var _ = f.gpu.allocateFloats(1000);
        MemoryPool small = f.gpu.newPool(10)) {
      for (Allocator allocator : List.of(f.gpu, small)) {
        assertThatThrownBy(() -> allocator.allocateBytes(1L << 40))
            .hasMessageContaining(
                "4000 bytes in 1 x array of 1000 floats\n  800 bytes in 1 x array of 800 bytes, unreachable");
      }
    }
  }

  @Test
  void aBlockSizeKeepsTheElementsOfALaunchOverAndTheGridOfAnother() {
    assertThat(Launch.over(1000).withSharedBytes(8).withBlock(128))
        .hasToString("grid 8x1x1, block 128x1x1, 8 shared bytes");
    assertThat(Launch.over(100, 9).withBlock(32, 4)).hasToString("grid 4x3x1, block 32x4x1");
    assertThat(Launch.of(5, 256).withBlock(64)).hasToString("grid 5x1x1, block 64x1x1");
    assertThatThrownBy(() -> Launch.over(1).withBlock(0)).hasMessageContaining("has no threads");
  }
}
