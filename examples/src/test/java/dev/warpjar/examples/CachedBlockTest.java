package dev.warpjar.examples;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.warpjar.Device;
import dev.warpjar.DeviceArray;
import dev.warpjar.Launch;
import dev.warpjar.examples.kernels.Vectors;
import dev.warpjar.fake.FakeBackend;
import dev.warpjar.fake.Finding;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** The fake finds the same bugs when an array has the block of an earlier, longer one. */
class CachedBlockTest {
  private final FakeBackend fake = new FakeBackend();
  @AutoClose private final Device gpu = Device.open(fake);
  private final Vectors vectors = Vectors.load(gpu);
  private final DeviceArray.OfFloat y = gpu.upload(new float[4]);
  private final DeviceArray.OfFloat earlier = gpu.upload(new float[] {1, 2, 3, 4});
  private final DeviceArray.OfFloat stale =
      gpu.importMemory(earlier.address(), earlier.byteSize(), () -> {}).asFloats();

  private DeviceArray.OfFloat successor() {
    long reserved = gpu.pool().reservedBytes();
    earlier.close();
    DeviceArray.OfFloat next = gpu.allocateFloats(3);
    assertThat(gpu.pool().reservedBytes()).isEqualTo(reserved);
    return next;
  }

  private void assertFound(Finding.Kind kind, int n, DeviceArray.OfFloat x) {
    vectors.saxpy(Launch.over(n), n, 1f, x, y);
    Throwable _ = catchThrowable(gpu::synchronize);
    assertThat(fake.findings()).extracting(Finding::kind).contains(kind);
  }

  @Test
  void aUseAfterClose() {
    successor().fill(0);
    assertFound(Finding.Kind.USE_AFTER_FREE, 3, stale);
  }

  @Test
  void anOverrun() {
    DeviceArray.OfFloat next = successor();
    next.fill(0);
    assertFound(Finding.Kind.OUT_OF_BOUNDS, 4, next);
  }

  @Test
  void anUnwrittenRead() {
    assertFound(Finding.Kind.UNINITIALIZED_READ, 3, successor());
  }
}
