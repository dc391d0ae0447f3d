package dev.warpjar.ptx.manifest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.warpjar.ptx.PtxTier;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.junit.jupiter.api.Test;

class AreaUsageTest {
  private static final PtxTier HOPPER = PtxTier.parse("sm_90");
  private static final AreaUsage.Kernel KERNEL =
      new AreaUsage.Kernel("k", HOPPER, 40, 256, 16, 4, 8);

  private static AreaUsage read(String text) {
    return AreaUsage.read(text.getBytes(StandardCharsets.UTF_8));
  }

  @Test
  void versionOneHasKernelsAlone() {
    assertThat(read("warpjar-usage 1\r\nk sm_90 40 256 16 4 8\r\n"))
        .isEqualTo(new AreaUsage(List.of(KERNEL), List.of()));
  }

  @Test
  void whatIsWrittenIsRead() {
    var usage = new AreaUsage(List.of(KERNEL), List.of(new AreaUsage.Frame("_Z3fibi", HOPPER, 24)));
    assertThat(AreaUsage.read(usage.toBytes())).isEqualTo(usage);
  }

  @Test
  void aLaterVersionOrADamagedRowIsRefused() {
    assertThatThrownBy(() -> read("warpjar-usage 3\n")).hasMessageContaining("upgrade");
    assertThatThrownBy(() -> read("warpjar-usage 2\nk sm_90 4 x\n"))
        .hasMessageContaining("damaged");
  }
}
