package dev.warpjar.ptx.manifest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.warpjar.ptx.CudaVersion;
import dev.warpjar.ptx.KernelParameter;
import dev.warpjar.ptx.KernelParameter.Kind;
import dev.warpjar.ptx.KernelSignature;
import dev.warpjar.ptx.PtxTier;
import dev.warpjar.ptx.PtxVersion;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ManifestTextTest {
  private static final String PTX_HASH = "a".repeat(64);
  private static final String CUBIN_HASH = "b".repeat(64);

  // Released jars hold this form: add a version, never edit this one.
  private static final String VERSION_1 =
      """
      warpjar-area 1
      name café au lait
      kernel scale
      parameter integer 4 4 n int
      parameter pointer 8 8 x const float*
      kernel idle
      ptx sm_75 9.0 %s
      cubin sm_90a 13.0 %s
      end
      """
          .formatted(PTX_HASH, CUBIN_HASH);

  private static final AreaManifest MANIFEST =
      new AreaManifest(
          "café au lait",
          List.of(
              new KernelSignature(
                  "scale",
                  List.of(
                      new KernelParameter("n", "int", Kind.INTEGER, 4, 4),
                      new KernelParameter("x", "const float*", Kind.POINTER, 8, 8))),
              new KernelSignature("idle", List.of())),
          List.of(
              new AreaManifest.Variant(
                  PtxTier.BASELINE,
                  new PtxVersion(9, 0),
                  PTX_HASH,
                  List.of(
                      new AreaManifest.Cubin(
                          PtxTier.parse("sm_90a"), new CudaVersion(13, 0), CUBIN_HASH)))));

  @Test
  void readsAndWritesVersion1() {
    assertThat(ManifestText.read(VERSION_1)).isEqualTo(MANIFEST);
    assertThat(ManifestText.write(MANIFEST)).isEqualTo(VERSION_1);
  }

  @Test
  void readsWindowsLineEndsAndByteOrderMark() {
    assertThat(ManifestText.read("\uFEFF" + VERSION_1.replace("\n", "\r\n"))).isEqualTo(MANIFEST);
  }

  @Test
  void refusesEveryTruncation() {
    for (int length = 0; length < VERSION_1.length() - 1; length++) {
      String cut = VERSION_1.substring(0, length);
      assertThatIllegalArgumentException()
          .isThrownBy(() -> ManifestText.read(cut))
          .withMessageContaining("build the area again");
    }
  }

  @ParameterizedTest
  @CsvSource({
    "warpjar-area 1, warpjar-area 2, upgrade Warpjar",
    "integer 4 4, integer 4 3, line 4",
    "integer 4 4, quantum 4 4, line 4",
    "kernel idle, kernel scale, line 6 of the manifest is damaged (the kernel is listed twice)",
    "sm_75 9.0, sm_75 nine, line 7",
    "sm_90a, ../sm_90a, line 8"
  })
  void namesTheDamage(String good, String bad, String expected) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> ManifestText.read(VERSION_1.replace(good, bad)))
        .withMessageContaining(expected);
  }

  @Test
  void refusesToWriteNameThatWouldAddLine() {
    AreaManifest injected = new AreaManifest("a\nkernel b", List.of(), List.of());
    assertThatIllegalArgumentException()
        .isThrownBy(() -> ManifestText.write(injected))
        .withMessageContaining("a?kernel b");
  }
}
