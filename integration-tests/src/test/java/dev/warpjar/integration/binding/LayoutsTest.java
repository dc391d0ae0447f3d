package dev.warpjar.integration.binding;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.warpjar.DeviceArray;
import dev.warpjar.integration.binding.Layouts.Channel;
import dev.warpjar.integration.binding.Layouts.Point;
import dev.warpjar.integration.binding.Layouts.Scene;
import org.junit.jupiter.api.Test;

class LayoutsTest extends OnDevice {
  private final Layouts layouts = Layouts.load(gpu);

  @Test
  void integersKeepTheirWidthAndSign() {
    var out = gpu.allocateLongs(11);
    byte b = -2;
    short s = -3;
    layouts.integers(
        ONE,
        out,
        true,
        b,
        b,
        s,
        s,
        -4,
        -4,
        -5L << 40,
        6L << 40,
        Layouts.Mode.BROKEN,
        Channel.alpha);
    assertThat(out.toArray())
        .containsExactly(1, -2, 254, -3, 65533, -4, 0xfffffffcL, -5L << 40, 6L << 40, -1, 200);
  }

  @Test
  void floatsAreNarrowed() {
    var out = gpu.allocateInts(5);
    layouts.narrow(ONE, out, 1.5f, -2.5f, 1000f, 0.75f, new Layouts.Half2(0, -2));
    assertThat(out.toArray()).containsExactly(0x3e00, 0xc020, 0x7e, 0x3a, 0xc000);
  }

  @Test
  void vectorsAreRecords() {
    var out = gpu.allocateDoubles(7);
    layouts.vectors(
        ONE,
        out,
        (byte) 9,
        new Layouts.Float3(1, 2, 3),
        new Layouts.Float4(4, 5, 6, 7),
        new Layouts.Uchar2((byte) 0, (byte) 250),
        new Layouts.Double2(0, 0.1));
    assertThat(out.toArray()).containsExactly(9, 1, 3, 4, 7, 250, 0.1);
  }

  @Test
  void structsNestWithArraysAndPointers() {
    var samples = gpu.upload(new float[] {0, 0.25f});
    Point[] corners = {new Point((byte) 7, 0, (short) 0), new Point((byte) 0, 0.1, (short) -9)};
    float[][] matrix = {{1, 2, 3}, {4, 5, 6}};
    var out = gpu.allocateDoubles(12);

    Scene scene = new Scene(true, corners, matrix, Channel.green, samples, null);
    layouts.scene(ONE, out, (byte) 11, scene, (byte) 12);
    assertThat(out.toArray())
        .containsExactly(11, 1, 7, 0.1, -9, 2, 6, 1, 0.25, -1, 12, Scene.BYTES);

    scene = new Scene(false, corners, matrix, Channel.red, samples, gpu.upload(new int[] {42}));
    layouts.scene(ONE, out, (byte) 0, scene, (byte) 0);
    assertThat(out.toArray()[9]).isEqualTo(42);
  }

  @Test
  void packingAlignmentInheritanceAndUnionsFollowNvcc() {
    var out = gpu.allocateLongs(9);
    layouts.unusual(
        ONE,
        out,
        new Layouts.Packed((byte) 1, 0x02030405, (short) 6),
        new Layouts.Empty(),
        new Layouts.Wide((byte) 7, 8),
        new Layouts.Derived((short) 9, 10),
        new byte[] {11, 1, 0, 0},
        new Layouts.Int128(0, -12));
    assertThat(out.toArray()).containsExactly(1, 0x02030405, 6, 7, 8, 9, 10, 267, -12);
  }

  @Test
  void pointersTakeArraysOfTheirElementAndNullOnlyIfMarked() {
    var out = gpu.allocateFloats(1);
    var quads = gpu.upload(new float[] {0, 0, 0, 100, 0});
    DeviceArray raw = gpu.upload(new short[] {20 << 8});
    layouts.pointers(ONE, out, quads, raw, null);
    assertThat(out.toArray()).containsExactly(120);

    assertThatThrownBy(() -> layouts.pointers(ONE, out, quads, null, null))
        .hasMessageContaining("(raw) of pointers is null");
    assertThatThrownBy(() -> layouts.pointers(ONE, out, quads.slice(1, 4), raw, null))
        .hasMessageContaining("not aligned to 16");
  }

  @Test
  void anArrayOfAnotherLengthIsRefused() {
    Scene scene = new Scene(true, new Point[3], new float[2][3], Channel.red, null, null);
    var out = gpu.allocateDoubles(12);
    assertThatThrownBy(() -> layouts.scene(ONE, out, (byte) 0, scene, (byte) 0))
        .hasMessageContaining("corners has 3 elements, but C++ declares 2");
  }
}
