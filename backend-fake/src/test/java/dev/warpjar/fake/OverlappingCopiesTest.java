package dev.warpjar.fake;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warpjar.Device;
import dev.warpjar.Launch;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A pipeline that runs one stage too far ahead refills the buffer that it is about to read. */
class OverlappingCopiesTest {
  @Test
  void readingABufferThatALaterCopyIsFillingIsReported() {
    assertThat(findingsWithSecondCopyAt(0))
        .extracting(Finding::kind)
        .containsExactly(Finding.Kind.UNINITIALIZED_READ);
  }

  @Test
  void readingBesideALaterCopyIsNot() {
    assertThat(findingsWithSecondCopyAt(4)).isEmpty();
  }

  private static List<Finding> findingsWithSecondCopyAt(int offset) {
    String ptx =
        """
        .version 8.0
        .target sm_80
        .address_size 64
        .visible .entry pipeline(.param .u64 data) {
          .reg .b64 address; .reg .b32 value;
          .shared .align 4 .b8 stages[8];
          ld.param.u64 address, [data];
          cp.async.ca.shared.global [stages], [address], 4;
          cp.async.commit_group;
          cp.async.ca.shared.global [stages+%d], [address+4], 4;
          cp.async.commit_group;
          cp.async.wait_group 1;
          ld.shared.b32 value, [stages];
          st.global.b32 [address+8], value;
          cp.async.wait_all;
          ret;
        }
        """
            .formatted(offset);
    FakeBackend fake = new FakeBackend();
    try (Device device = Device.open(fake)) {
      var data = device.upload(new int[] {11, 22, 0});
      device.loadPtx(ptx).kernel("pipeline").launch(Launch.of(1, 1), data);
      assertThat(data.toArray()).containsExactly(11, 22, 11);
    }
    return fake.findings();
  }
}
