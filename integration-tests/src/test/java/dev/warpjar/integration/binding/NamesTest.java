package dev.warpjar.integration.binding;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warpjar.DeviceArray;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

class NamesTest extends OnDevice {
  private final Names names = Names.load(gpu);

  private int stored(Consumer<DeviceArray.OfInt> launch) {
    var out = gpu.allocateInts(1);
    launch.accept(out);
    return out.toArray()[0];
  }

  @Test
  void namespacesAppearOnlyWhereTheyMust() {
    assertThat(stored(out -> names.left_mark(ONE, out))).isEqualTo(1);
    assertThat(stored(out -> names.only(ONE, out))).isEqualTo(2);
    assertThat(stored(out -> names.right_inner_mark(ONE, out))).isEqualTo(3);
  }

  @Test
  void overloadsStayOverloadsWhereJavaCanTellThemApart() {
    assertThat(stored(out -> names.put(ONE, out, 5))).isEqualTo(5);
    assertThat(Float.intBitsToFloat(stored(out -> names.put(ONE, out.asFloats(), 5f))))
        .isEqualTo(-5);
    assertThat(stored(out -> names.halve_int(ONE, out, -2))).isEqualTo(-1);
    assertThat(stored(out -> names.halve_unsigned_int(ONE, out, -2))).isEqualTo(0x7fffffff);
  }

  @Test
  void templateInstancesAndMacroMadeKernelsAreTyped() {
    assertThat(stored(out -> names.times_int_4(ONE, out, 3))).isEqualTo(12);
    var floats = gpu.allocateFloats(1);
    names.times_float_minus2(ONE, floats, 1.5f);
    assertThat(floats.toArray()).containsExactly(-3);
    var doubles = gpu.allocateDoubles(1);
    names.fill_double(ONE, doubles, 0.1);
    assertThat(doubles.toArray()).containsExactly(0.1);
  }

  @Test
  void reservedNamesGetAnUnderscore() {
    var struct = new Names.Launch(100, 1000, 10000);
    assertThat(stored(out -> names.synchronized_(ONE, out, 1, 10, struct))).isEqualTo(11111);
    assertThat(stored(out -> names.module_(ONE, out))).isEqualTo(4);
  }
}
