package dev.warpjar.ptx;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.warpjar.ptx.KernelParameter.Kind;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PtxSummaryTest {
  private static final String HEAD = ".version 8.7\n.target sm_90a, debug\n.address_size 64\n";
  private static final String TEXT =
      HEAD
          + """
          // A comment with an accent: é
          .extern .func (.param .b32 r) vprintf(.param .b64 a, .param .b64 b);
          .global .attribute(.managed) .align 8 .u64 table[] = {generic(text)+1, 0xFF(text)};
          .global .samplerref sampler = { filter_mode = nearest };
          .visible .entry scale(.param .u32 n, .param .f32 by,
              .param .u64 .ptr .global .align 16 x, .param .align 16 .b8 box[32], .param .b64 raw)
          .maxntid 128, 1, 1 .pragma "nounroll";
          {
            .reg .b32 %r<4>, t;
            .loc 1 7 3, function_name $L__info_string0+4, inlined_at 1 20 5
            { .reg .pred p; again: @!p bra again; }
            shape: .callprototype (.param .b32 _) _ (.param .b32 _);
            call (t), %r1, (t), shape;
            tex.2d.v4.f32.f32 {t, t, t, t}|p, [x, {t, t}];
            tomorrow.L2::128B.16x64b t, [%r1+-4], -%r2.h0; /* unknown, and fine */
          }
          .entry bare { ret; }
          .file 1 "/a b/k.cu", 1339013327, 64118
          .section .debug_info { .b32 .debug_abbrev $L__x: .b8 1,2 .b64 $L__a-$L__b }
          """;

  @Test
  void readsHeaderAndSignatures() {
    PtxSummary summary = PtxSummary.parse(TEXT);

    assertThat(summary.isa()).isEqualTo(new PtxVersion(8, 7));
    assertThat(summary.target()).isEqualTo(PtxTier.parse("sm_90a"));
    assertThat(summary.kernels()).map(KernelSignature::name).containsExactly("scale", "bare");
    assertThat(summary.kernels().getFirst().parameters())
        .containsExactly(
            new KernelParameter("n", ".u32", Kind.INTEGER, 4, 4),
            new KernelParameter("by", ".f32", Kind.FLOAT, 4, 4),
            new KernelParameter("x", ".u64", Kind.POINTER, 8, 8),
            new KernelParameter("box", ".b8[32]", Kind.BYTES, 32, 16),
            new KernelParameter("raw", ".b64", Kind.BYTES, 8, 8));
  }

  @Test
  void readsFilesAsPeopleSaveThem() {
    PtxSummary clean = PtxSummary.parse(TEXT);

    assertThat(PtxSummary.parse("\uFEFF" + TEXT.replace("\n", "\r\n"))).isEqualTo(clean);
    assertThat(PtxSummary.parse(TEXT.replace('\n', '\r') + "\0")).isEqualTo(clean);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      quoteCharacter = '`',
      textBlock =
          """
          .entry k() { mov.u32 a, 1 ret; }      # 27 # the ';' that ends
          .entry k(.param .q32 n) { }           # 17 # a type
          .entry k(.param .b8 n[40000]) { }     # 10 # pass large data as an array
          .entry k() { mov.u32 a, 1/0; }        # 26 # divisor of zero
          .entry k() { mov.u32 a, 09; }         # 25 # a number
          .entry k() { ret;                     # 18 # the text ends
          .entry k() { } .entry k() { }         # 16 # defined twice
          .global .align 3 .b8 x;               # 16 # power of two
          .global .b8 x[1<<30][1<<30];          # 13 # make it smaller
          /* open                               #  1 # never ends
          .file 1 "open                         #  9 # never ends
          é                                     #  1 # U+00E9
          """)
  void namesThePlaceOfAnError(String line, int column, String cause) {
    assertThatExceptionOfType(PtxSyntaxException.class)
        .isThrownBy(() -> PtxSummary.parse(HEAD.replace("\n", "\r\n") + line))
        .withMessageStartingWith("PTX line 4, column " + column + ":")
        .withMessageContaining(cause);
  }

  @ParameterizedTest
  @CsvSource({"'', {", "'mov.u32 a, ', (", "'mov.u32 a, ', -", "'mov.u32 a, ', (.s64)"})
  void refusesEndlessNesting(String prefix, String opener) {
    assertThatExceptionOfType(PtxSyntaxException.class)
        .isThrownBy(() -> PtxSummary.parse(HEAD + ".entry k {" + prefix + opener.repeat(100_000)))
        .withMessageContaining("deeper than 200");
  }

  @Test
  void aStringEndsWithItsLineWhateverEndsThat() {
    assertThatExceptionOfType(PtxSyntaxException.class)
        .isThrownBy(() -> PtxSummary.parse(HEAD + ".file 1 \"a\r.file 2 \"b\""))
        .withMessageStartingWith("PTX line 4, column 9: this string never ends");
  }

  @Test
  void damagedTextFailsOnlyWithSyntaxErrors() {
    Random random = new Random(1);
    int refused = 0;
    for (int i = 0; i < 3000; i++) {
      StringBuilder text = new StringBuilder(TEXT);
      text.setCharAt(random.nextInt(text.length()), TEXT.charAt(random.nextInt(TEXT.length())));
      text.setLength(i % 4 == 0 ? random.nextInt(text.length()) : text.length());
      try {
        var _ = PtxSummary.parse(text.toString());
      } catch (PtxSyntaxException e) {
        assertThat(e.column()).isPositive();
        refused++;
      }
    }
    assertThat(refused).isBetween(1000, 2999);
  }
}
