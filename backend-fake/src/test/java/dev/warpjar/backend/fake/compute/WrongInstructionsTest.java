package dev.warpjar.backend.fake.compute;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.warpjar.Device;
import dev.warpjar.Kernel;
import dev.warpjar.Launch;
import dev.warpjar.fake.FakeBackend;
import dev.warpjar.fake.Finding;
import dev.warpjar.model.WarpjarException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the differential suite cannot hold: forms to refuse, and matrices at wrong addresses. */
class WrongInstructionsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      textBlock =
          """
          add.u32 r0, r1 # takes 3 operands, not 2
          add r0, r1, r2 # type is missing
          add.b32 r0, r1, r2 # does not take the type .b32
          add.sat.u32 r0, r1, r2 # .sat
          add.f64x2 d0, d1, d2 # type is missing or not supported
          max.s32 r0, r1, r2, r3 # takes 3 operands, not 4
          mul.u32 r0, r1, r2 # needs one of .lo, .hi, .wide
          mul.wide.u64 d0, d1, d2 # does not take the type .u64
          div.f32 r0, r1, r2 # needs one of .rn
          fma.f32 r0, r1, r2, r3 # needs one of .rn
          sin.f32 r0, r1 # needs one of .approx
          setp.ltu.s32 p, r1, r2 # needs one of .eq
          lop3.b32 r0, r1, r2, r3, 256 # a constant from 0 to 255
          cvt.s32.f32 r0, r1 # needs one of .rni
          cvt.f16.f32 h, r1 # needs one of .rn
          cvt.rn.satfinite.e2m3x2.f32 h, r1, r2 # cvt
          cvt.rs.f16x2.f32 r0, r1, r2, r3 # cvt
          vadd4.u32.u32.u32 r0, r1.b9999, r2, r3 # selector .b9999
          mma.sync.aligned.m8n8k16.col.row.s32.s8.s8.s32 {r0,r1}, {r2}, {r3}, {r4,r5} # only .row.col
          mma.sync.aligned.m8n8k16.row.col.s32.s8.s8.s32 {r0}, {r2}, {r3}, {r4,r5} # 2 registers, not 1
          mma.sync.aligned.m8n8k16.row.col.f32.s8.s8.f32 {r0,r1}, {r2}, {r3}, {r4,r5} # mix of types
          mma.sync.aligned.m8n8k4.row.col.s32.s8.s8.s32 {r0,r1}, {r2}, {r3}, {r4,r5} # shape does not take
          ldmatrix.sync.aligned.m16n16.x1.trans.shared.b8 {r0,r1}, [tile] # needs one of .m8n8
          """)
  void isRefusedWithItsLineAndTheReason(String instruction, String reason) {
    Finding finding = stoppedBy(instruction);

    assertThat(finding.kind()).isEqualTo(Finding.Kind.UNSUPPORTED);
    assertThat(finding.message()).contains(instruction.split(" ", 2)[0], "line 7", reason);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      textBlock =
          """
          ldmatrix.sync.aligned.m8n8.x1.shared.b16 {r0}, [tile+8] # MISALIGNED
          stmatrix.sync.aligned.m8n8.x1.shared.b16 [tile+512], {r0} # OUT_OF_BOUNDS
          wmma.load.c.sync.aligned.row.m16n16k16.shared.f16 {r0,r1,r2,r3}, [tile+4] # MISALIGNED
          wmma.load.c.sync.aligned.row.m16n16k16.shared.f16 {r0,r1,r2,r3}, [tile], 18 # MISALIGNED
          wmma.store.d.sync.aligned.col.m16n16k16.shared.f16 [tile], {r0,r1,r2,r3}, 24 # OUT_OF_BOUNDS
          """)
  void aMatrixIsCheckedLikeAnyAccess(String instruction, Finding.Kind kind) {
    assertThat(stoppedBy(instruction).kind()).isEqualTo(kind);
  }

  private static Finding stoppedBy(String instruction) {
    FakeBackend fake = new FakeBackend();
    try (Device device = Device.open(fake)) {
      Kernel kernel = device.loadPtx(kernelWith(instruction)).kernel("wrong");
      kernel.launch(Launch.of(1, 32));
      assertThatThrownBy(device::synchronize).isInstanceOf(WarpjarException.class);
    }
    return fake.findings().getLast();
  }

  private static String kernelWith(String instruction) {
    return """
    .version 8.7
    .target sm_90
    .address_size 64
    .visible .entry wrong() {
      .reg .b32 r<9>; .reg .b64 d<3>; .reg .b16 h; .reg .pred p;
      .shared .align 128 .b8 tile[512];
      %s;
      ret;
    }
    """
        .formatted(instruction);
  }
}
