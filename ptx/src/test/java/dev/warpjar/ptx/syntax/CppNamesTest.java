package dev.warpjar.ptx.syntax;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CppNamesTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      saxpy                                    | saxpy
      _Z5scalePfi                              | scale
      _ZN2ns5scaleIfLi4EEEvPT_                 | ns::scale<float, 4>
      _ZN12_GLOBAL__N_14fillEPi                | fill
      _ZN2ns5gainsE                            | ns::gains
      _ZZ6matmulE4tile_0                       | tile
      _Z5applyIZ4mainEUliE_EvT_                | apply
      _ZZ4mainENKUliE_clEi                     | a local function of main
      """)
  void aSymbolHasItsCppName(String symbol, String name) {
    assertThat(CppNames.of(symbol)).isEqualTo(name);
  }

  @Test
  void longArgumentsAreLeftOutFromTheInside() {
    String symbol = "_Z4gemmI4TileI200" + "X".repeat(200) + "ELi3EEvv";
    assertThat(CppNames.of(symbol)).isEqualTo("gemm<Tile<...>, 3>");
  }

  @Test
  void onlyOverloadsNeedTheirSymbols() {
    List<String> symbols = List.of("_Z3addPi", "_Z3addPf", "_Z3mulIiEvv", "_Z3mulIfEvv");
    assertThat(CppNames.distinct(symbols))
        .containsExactly("_Z3addPi", "_Z3addPf", "mul<int>", "mul<float>");
    assertThat(CppNames.find("mul< float >", symbols)).containsExactly("_Z3mulIfEvv");
    assertThat(CppNames.find("mul", symbols)).hasSize(2);
  }
}
