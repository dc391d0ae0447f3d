package dev.warpjar.fake;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.warpjar.Device;
import dev.warpjar.Launch;
import dev.warpjar.fake.Finding.Kind;
import dev.warpjar.model.DeviceFaultException;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What a whole warp does in one go gives the results and findings of single lanes. */
class ShortcutsTest {
  private static final String KERNEL =
      """
      .version 8.0
      .target sm_75
      .address_size 64
      .entry k(.param .u64 out) {
        .shared .align 16 .u32 words[64], others[64];
        .reg .u32 t, four, base, own, a, x, y;
        .reg .u64 at;
        .reg .pred p;
        mov.u32 t, %tid.x;
        shl.b32 four, t, 2;
        mov.u32 base, words;
        add.u32 own, base, four;
        st.shared.u32 [own], four;
        bar.sync 0;
        BODY
        ld.param.u64 at, [out];
        mad.wide.u32 at, t, 4, at;
        st.global.u32 [at], x;
      }
      """;

  private final FakeBackend fake = new FakeBackend();

  /** Runs 64 threads, each with its byte offset in {@code words}, and returns each one's x. */
  private int[] run(String body) {
    try (Device device = Device.open(fake)) {
      var out = device.allocateInts(64);
      device.loadPtx(KERNEL.replace("BODY", body)).kernel("k").launch(Launch.of(1, 64), out);
      return out.toArray();
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 0b110000, 0b001111, 0b111111, 0b101010, 0b011110})
  void lanesReadTheirOwnWordsInAnyPattern(int bits) {
    int[] read =
        run("and.b32 a, four, %d; add.u32 a, a, base; ld.shared.u32 x, [a];".formatted(4 * bits));

    assertThat(read).isEqualTo(IntStream.range(0, 64).map(t -> 4 * (t & bits)).toArray());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "add.u32 a, a, 8;",
        "setp.eq.u32 p, t, t; @p add.u32 a, a, 8;",
        "shfl.sync.idx.b32 a, own, 2, 31, -1; and.b32 y, four, 128; sub.u32 a, a, y;",
        "add.u32 y, base, 8; mov.b64 at, {y, y}; mov.b64 {a, y}, at;"
      })
  void anAddressThatChangesBetweenReadsIsSeen(String change) {
    assertThat(run("mov.u32 a, base; ld.shared.u32 x, [a]; " + change + " ld.shared.u32 x, [a];"))
        .containsOnly(8);
  }

  @Test
  void aReadMayReplaceItsOwnAddress() {
    String chase =
        """
        add.u32 y, own, 4; st.shared.u32 [own], y; bar.sync 0;
        mov.u32 a, base; ld.shared.u32 a, [a]; ld.shared.u32 a, [a]; sub.u32 x, a, base;""";

    assertThat(run(chase)).containsOnly(8);
  }

  @Test
  void aLoopMayEnterBetweenTwoReads() {
    String loop =
        """
        mov.u32 a, base; ld.shared.u32 x, [a];
        again: ld.shared.u32 x, [a]; add.u32 a, a, 4; setp.lt.u32 p, x, 20; @p bra again;""";

    assertThat(run(loop)).containsOnly(20);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {"| 0x7f800001", "add.f32 x, x, x; | 0x7fffffff", "add.f32 y, x, x; | 0x7f800001"})
  void onlyArithmeticChangesANaN(String arithmetic, int expected) {
    String copy = "st.shared.u32 [own], 0x7f800001; ld.shared.u32 x, [own];";

    assertThat(run(arithmetic == null ? copy : copy + arithmetic)).containsOnly(expected);
  }

  @Test
  void lanesThatSkipAnInstructionKeepTheirFloats() {
    int[] sums =
        run(
            """
            add.f32 x, 0f3F800000, 0f3F800000;
            setp.eq.u32 p, t, 0; @p add.f32 x, x, x; mul.f32 x, x, x;""");

    assertThat(sums[0]).isEqualTo(Float.floatToIntBits(16));
    assertThat(IntStream.of(sums).skip(1)).containsOnly(Float.floatToIntBits(4));
  }

  @ParameterizedTest
  @CsvSource({"256, OUT_OF_BOUNDS", "-4, OUT_OF_BOUNDS", "2, MISALIGNED"})
  void aLaterOffsetIsCheckedToo(int offset, Kind kind) {
    assertThatThrownBy(
            () -> run("ld.shared.u32 x, [base]; ld.shared.u32 x, [base+%d];".formatted(offset)))
        .isInstanceOf(DeviceFaultException.class);
    assertThat(fake.findings()).extracting(Finding::kind).containsExactly(kind);
  }

  @Test
  void aLaterReadOfAnotherArrayIsCheckedToo() {
    run("ld.shared.u32 x, [words]; ld.shared.u32 x, [others];");

    assertThat(fake.findings()).extracting(Finding::kind).containsExactly(Kind.UNINITIALIZED_READ);
  }

  /** The second warp is last at the barrier, so it runs on and reads before the first writes. */
  @ParameterizedTest
  @ValueSource(ints = {0, 1, 15, 16, 39})
  void aWriteRacesWithAnyOfManyReads(int word) {
    StringBuilder body = new StringBuilder("setp.lt.u32 p, t, 32; mov.u32 x, 1; @p bra write;");
    for (int i = 0; i < 40; i++) {
      body.append("ld.shared.u32 x, [base+%d];".formatted(4 * i));
    }
    run(body + "write: setp.eq.u32 p, t, 0; @p st.shared.u32 [base+%d], 1;".formatted(4 * word));

    assertThat(fake.findings()).extracting(Finding::kind).containsExactly(Kind.DATA_RACE);
    assertThat(fake.findings().getFirst().message())
        .contains("offset %d of shared array words".formatted(4 * word), "read with ld.shared");
  }
}
