package dev.warpjar.fake;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.warpjar.Device;
import dev.warpjar.DeviceArray;
import dev.warpjar.Launch;
import dev.warpjar.fake.Finding.Kind;
import dev.warpjar.fake.kernels.Appetites;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What is legal but nearly always wrong is reported on request, and only then. */
class StrictModeTest {
  private static final Launch ONE = Launch.of(1, 1);

  private static List<Finding> strictly(BiConsumer<Device, Appetites> program) {
    assertThat(run(false, program)).isEmpty();
    return run(true, program);
  }

  private static List<Finding> run(boolean strict, BiConsumer<Device, Appetites> program) {
    FakeBackend fake = FakeBackend.builder().strict(strict).build();
    try (Device gpu = Device.open(fake)) {
      program.accept(gpu, Appetites.load(gpu));
      gpu.synchronize();
    }
    return fake.findings();
  }

  @ParameterizedTest
  @CsvSource({"-1, 1", "0, 0", "9, 0", "10, 1"})
  void aSliceEndsWhereItsNeighbourBegins(int index, int findings) {
    assertThat(
            strictly(
                (gpu, kernels) -> {
                  var all = gpu.upload(new int[100]);
                  kernels.read_at(ONE, all.slice(20, 10), index, all.slice(30, 10));
                }))
        .hasSize(findings)
        .allSatisfy(
            finding -> {
              assertThat(finding.kind()).isEqualTo(Kind.OUTSIDE_SLICE);
              assertThat(finding.message())
                  .contains("offset %d of slice in (40 bytes)".formatted(4 * index));
            });
  }

  @Test
  void aSliceInAStructCountsToo() {
    assertThat(
            strictly(
                (gpu, kernels) ->
                    kernels.read_end(
                        ONE,
                        new Appetites.Span(gpu.upload(new int[100]).slice(0, 10), 10),
                        gpu.allocateInts(1))))
        .extracting(Finding::kind)
        .containsExactly(Kind.OUTSIDE_SLICE);
  }

  @Test
  void anAddressPassedAsANumberHasItsWholeArray() {
    assertThat(
            strictly(
                (gpu, _) -> {
                  var all = gpu.upload(new int[100]);
                  gpu.loadPtx(Appetites.AREA.ptx().iterator().next().ptx().text())
                      .kernel("read_at")
                      .launch(ONE, all.address(), 50, all.slice(0, 1));
                }))
        .isEmpty();
  }

  private static DeviceArray.OfInt withThirdUnwritten(Device gpu) {
    var array = gpu.allocateInts(6);
    array.slice(0, 2).fill(1);
    array.slice(3, 3).fill(1);
    return array;
  }

  @Test
  void eachKindOfDownloadIsChecked() {
    List<Consumer<DeviceArray.OfInt>> downloads =
        List.of(
            array -> assertThat(array.toArray()).containsExactly(1, 1, 0x7FFB7FFB, 1, 1, 1),
            array -> array.copyTo(MemorySegment.ofArray(new int[6])),
            array ->
                array.copyTo(array.device().allocatePinned(24), array.device().defaultStream()),
            array -> array.rows(3, 1, 2).copyTo(MemorySegment.ofArray(new int[3]), 1));
    for (var download : downloads) {
      assertThat(strictly((gpu, _) -> download.accept(withThirdUnwritten(gpu))))
          .singleElement()
          .satisfies(
              finding -> {
                assertThat(finding.kind()).isEqualTo(Kind.UNWRITTEN_DOWNLOAD);
                assertThat(finding.message()).contains("element 2, at offset 8");
              });
    }
  }

  @Test
  void whatLiesBetweenRowsOrWithinAnElementIsNot() {
    assertThat(
            strictly(
                (gpu, _) -> {
                  withThirdUnwritten(gpu)
                      .rows(2, 2, 3)
                      .copyTo(MemorySegment.ofArray(new int[4]), 2);
                  assertThat(withThirdUnwritten(gpu).asLongs().toArray()).hasSize(3);
                }))
        .isEmpty();
  }

  @Test
  void itNeedsTheChecks() {
    assertThatThrownBy(FakeBackend.builder().strict(true).checks(false)::build)
        .hasMessageContaining("needs the checks");
  }
}
