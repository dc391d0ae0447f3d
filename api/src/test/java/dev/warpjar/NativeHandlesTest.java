package dev.warpjar;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.warpjar.spi.PeerCopies;
import org.junit.jupiter.api.Test;

/** Drivers with native handles are all faces of NVIDIA's one, though each probe makes a new one. */
class NativeHandlesTest {
  private static final class NativeDriver extends ManualDriver implements PeerCopies {
    long bytesFromPeers;

    @Override
    public boolean hasNativeHandles() {
      return true;
    }

    @Override
    public void copyFromPeer(
        long context, long stream, long destination, long sourceContext, long source, long bytes) {
      bytesFromPeers += bytes;
    }
  }

  @Test
  void aCopyBetweenTwoOfThemIsDirect() {
    try (var from = new Fixture<>(new NativeDriver());
        var to = new Fixture<>(new NativeDriver())) {
      from.gpu.allocateBytes(5).copyTo(to.gpu.allocateBytes(5));
      assertThat(to.driver.bytesFromPeers).isEqualTo(5);
    }
  }

  @Test
  void aCopyFromAnyOtherGoesThroughTheHost() {
    try (var from = new Fixture<>(new ManualDriver());
        var to = new Fixture<>(new NativeDriver())) {
      var copy = to.gpu.allocateInts(1);
      from.gpu.upload(new int[] {3}).copyTo(copy);
      assertThat(copy.toArray()).containsExactly(3);
    }
  }

  @Test
  void thePerThreadStreamCannotBeImported() {
    try (var f = new Fixture<>(new NativeDriver())) {
      assertThatIllegalArgumentException()
          .isThrownBy(() -> f.gpu.importStream(2))
          .withMessageContaining("CU_STREAM_PER_THREAD");
    }
  }
}
