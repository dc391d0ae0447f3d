package dev.warpjar.compiler.signature;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TemplateArgumentsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          _Z1tIfLi4ELb1EEvPT_                        | t<float,4,true> | float; 4; true
          _ZN1n1tIfLin4ELNS_1KEn2EEEvPT_             | t<F,-4,K::b>    | float; -4; b
          _Z5applyIXadL_Z6repeatIXadL_Z5twicefEELi2EEffEEEvPf | apply<repeat> | repeat<twice, 2>
          _Z1kI3BoxIPKfES0_IiES3_EvT_                | k<?>            | Box<const float*>; Box<int>; Box<const float*>
          _Z1kIJN2ns1AENS0_1BEEEvv                   | k<A,B>          | ns::A; ns::B
          _Z1kIZ4mainEUlvE_EvT_                      | k<lambda []()>  | lambda []()
          _Z1kIS9_Ev                                 | k<a<b,c>,d>     | a<b,c>; d
          _Z1kPf                                     | k               | ''
          k                                          | k               | ''
          """)
  void areReadFromTheMangledNameOrElseFromNvccs(String entry, String name, String expected) {
    var kernel = new AreaInterface.Kernel(entry, "", name, "", List.of(), "");
    assertThat(String.join("; ", TemplateArguments.of(kernel))).isEqualTo(expected);
  }
}
