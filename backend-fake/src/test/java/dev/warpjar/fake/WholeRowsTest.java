package dev.warpjar.fake;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warpjar.fake.Finding.Kind;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The short history of warps that use whole rows of global memory hides no race. */
class WholeRowsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      ld.global.u32 value, [address]; st.global.u32 [address], 9;                           | 0
      st.global.u32 [address], 9; ld.global.u32 value, [address+128];                       | 1
      st.global.u32 [address], 9; ld.global.u32 value, [address+4];                         | 1
      st.global.u32 [address], 9; ld.global.u8 value, [address+7];                          | 1
      ld.global.u32 value, [address+128]; st.global.u32 [address], 9;                       | 1
      st.global.u32 [address], 0; ld.global.u32 value, [address+128];                       | 0
      st.global.u32 [address], 9; st.global.u32 [address], 9; ld.u32 value, [address+4];    | 1
      st.global.u32 [address], 9; bar.sync 0; ld.global.u32 value, [address+128];           | 0
      """)
  void races(String body, int count) {
    DriverFixture gpu = new DriverFixture();
    long data = gpu.allocate(1024);
    gpu.fillInts(gpu.stream, data, 0, 256);
    gpu.launch(
        gpu.stream,
        gpu.kernel("mov.u32 value, %tid.x; mad.wide.u32 address, value, 4, address;" + body),
        64,
        data);
    gpu.await(gpu.stream);
    assertThat(gpu.findingKinds().distinct()).hasSize(count).allMatch(Kind.DATA_RACE::equals);
  }
}
