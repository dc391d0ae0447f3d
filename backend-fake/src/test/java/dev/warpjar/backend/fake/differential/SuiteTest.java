package dev.warpjar.backend.fake.differential;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The suite is tested too: it must try what it says, notice a wrong bit, and match its page. */
class SuiteTest {
  private static final Path PAGE = Path.of("../docs/fake-instructions.md");

  @Test
  void expandsChoicesNamesAndRepeats() {
    assertThat(FormTable.parse("T = u32,s32\n# comment\nadd(,.sat).(T) >$2, <$2, 1"))
        .extracting(Form::text)
        .containsExactly(
            "add.u32 >u32, <u32, 1",
            "add.s32 >s32, <s32, 1",
            "add.sat.u32 >u32, <u32, 1",
            "add.sat.s32 >s32, <s32, 1");
  }

  @ParameterizedTest
  @CsvSource({"f16", "f32", "f64", "s32", "u64"})
  void triesEveryPairOfEdgeValues(String type) {
    Form form = FormTable.parse("add.(%s) >$1, <$1, <$1".formatted(type)).getFirst();
    long[] inputs = Cases.inputs(form);
    var tried =
        IntStream.range(0, form.cases())
            .mapToObj(i -> List.of(inputs[i], inputs[form.cases() + i]))
            .collect(Collectors.toSet());
    for (long a : Element.named(type).edges()) {
      for (long b : Element.named(type).edges()) {
        assertThat(tried.contains(List.of(a, b))).as("%x and %x", a, b).isTrue();
      }
    }
  }

  @Test
  void noticesOneWrongBit() {
    Form form = FormTable.parse("neg.f32 >f32, <f32").getFirst();
    long[] right = new long[form.cases()];
    long[] wrong = right.clone();
    wrong[77] = 0x8000_0000L;

    assertThat(HardwareRecord.condense(form, wrong))
        .isNotEqualTo(HardwareRecord.condense(form, right));
    assertThat(Mismatch.between(form, right, wrong)).extracting(Mismatch::word).containsExactly(77);
  }

  @ParameterizedTest
  @CsvSource({
    "2 ulp, 0x3f800002, 0x3f800000, true",
    "2 ulp, 0x3f800003, 0x3f800000, false",
    "2 ulp, 0x7f800000, 0x7f7fffff, false",
    "2 ulp, 0x7fffffff, 0x3f800000, false",
    "2 ulp, 0x80000000, 0x00000000, false",
    "2^-20 absolute, 0x35000000, 0x00000000, true",
    "2^-20 relative, 0x35000000, 0x34000000, false",
  })
  void allowsOnlyTheStatedError(String tolerance, long gpu, long fake, boolean allowed) {
    assertThat(Tolerance.parse(tolerance).allows(Operand.parse("f32"), gpu, fake))
        .isEqualTo(allowed);
  }

  @Test
  void thePageListsEachFamilyAsTheSuiteHasIt() throws IOException {
    String page = Files.readString(PAGE);
    for (String family : FormTable.FAMILIES) {
      List<Form> forms = FormTable.read(family);
      String opcodes =
          forms.stream()
              .flatMap(Form::opcodes)
              .distinct()
              .sorted()
              .collect(Collectors.joining(" "));
      assertThat(page).contains("| %s | %d | `%s` |".formatted(family, forms.size(), opcodes));
    }
  }

  @Test
  void thePageListsEachFormThatMayDiffer() throws IOException {
    List<String> rows = Files.readAllLines(PAGE);
    for (Form form : FormTable.all()) {
      if (!form.tolerance().isExact()) {
        String opcode = form.opcodes().findFirst().orElseThrow();
        assertThat(rows)
            .as(form.text())
            .anyMatch(row -> row.contains("`" + opcode) && row.contains(form.tolerance().text()));
      }
    }
  }
}
