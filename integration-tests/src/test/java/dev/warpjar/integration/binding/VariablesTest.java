package dev.warpjar.integration.binding;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.warpjar.Device;
import dev.warpjar.integration.binding.Variables.Filter;
import org.junit.jupiter.api.Test;

class VariablesTest extends OnDevice {
  private final Variables area = Variables.load(gpu);

  @Test
  void kernelsAndJavaSeeEachOthersValues() {
    var out = gpu.allocateFloats(1);
    area.source().set(new Variables.Source(gpu.upload(new int[] {1000})));
    area.filter().set(new Filter((byte) 3, new float[] {0, 0, 0.5f}));
    area.offsets().copyFrom(new float[] {0, 200});
    area.runs().set(40);
    area.apply(ONE, out);
    int runs = area.runs().get();
    assertThat(runs).isEqualTo(41);
    assertThat(out.toArray()).containsExactly(1201.5f);
    assertThat(area.filter().get()).isEqualTo(new Filter((byte) 3, new float[] {0, 0, 0.5f}));
  }

  @Test
  void initialValuesAreThere() {
    assertThat(area.offsets().toArray()).containsExactly(10, 20);
    assertThat(area.version().get()).isEqualTo(7);
    assertThat(area.level().get()).isEqualTo(Variables.Level.HIGH);
  }

  @Test
  void closingAViewOfItsBytesLeavesTheVariableUsable() {
    var version = area.version();
    version.asBytes().close();
    assertThat(version.get()).isEqualTo(7);
  }

  @Test
  void aPointerTakesOnlyAnArrayOfItsOwnDevice() {
    try (Device other = Device.open(gpu.backend())) {
      var foreign = new Variables.Source(other.allocateInts(1));
      assertThatThrownBy(() -> area.source().set(foreign))
          .isInstanceOf(IllegalArgumentException.class)
          .hasMessageContaining("belongs to another Device");
    }
  }

  @Test
  void whatCannotBeDoneSaysWhy() {
    assertThatThrownBy(() -> area.version().set(8)).hasMessageContaining("version is const");
    area.level().asBytes().fill((byte) 1);
    assertThatThrownBy(() -> area.level().get()).hasMessageContaining("which is no Level");
  }
}
