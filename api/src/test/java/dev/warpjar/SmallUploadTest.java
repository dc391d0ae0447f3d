package dev.warpjar;

import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** A small upload may return before it has arrived. The driver here runs work only when polled. */
class SmallUploadTest {
  @AutoClose private final Fixture<FullDriver> f = new Fixture<>(new FullDriver());

  private int onDevice() {
    return f.driver.memory.firstEntry().getValue().get(JAVA_INT_UNALIGNED, 0);
  }

  @Test
  void aLaunchOnAnyStreamWaitsForIt() {
    int[] source = {7};
    var array = f.gpu.upload(source);
    source[0] = 8;
    assertThat(onDevice()).isZero();
    f.store.launch(Fixture.ONE.on(f.gpu.newStream()), array, 9);
    assertThat(onDevice()).isEqualTo(7);
  }

  @Test
  void aGraphThatCopiesTheArrayWaitsForIt() {
    var array = f.gpu.allocateInts(1);
    var copy = f.gpu.allocateInts(1);
    DeviceGraph graph = f.gpu.defaultStream().recordGraph(() -> array.copyTo(copy));
    array.copyFrom(new int[] {7});
    graph.launch();
    assertThat(onDevice()).isEqualTo(7);
  }

  @Test
  void itHasArrivedWheneverTheAddressIsKnown() {
    var array = f.gpu.upload(new int[] {7});
    assertThat(array.address()).isNotZero();
    assertThat(onDevice()).isEqualTo(7);
    array.copyFrom(new int[] {8});
    assertThat(onDevice()).isEqualTo(8);
  }

  @Test
  void itHasArrivedIfAKernelCouldHaveKeptTheAddress() {
    var array = f.gpu.allocateInts(1);
    f.store.launch(Fixture.ONE, array, 9);
    array.copyFrom(new int[] {8});
    assertThat(onDevice()).isEqualTo(8);
  }

  @Test
  void noneOverwritesTheStagedBytesOfAnEarlierOne() {
    Random random = new Random(1);
    List<byte[]> sources = new ArrayList<>();
    List<DeviceArray.OfByte> arrays = new ArrayList<>();
    for (int i = 0; i < 40; i++) {
      sources.add(new byte[1 + random.nextInt(1 << random.nextInt(16, 22))]);
      random.nextBytes(sources.getLast());
      arrays.add(f.gpu.allocateBytes(sources.getLast().length));
    }
    f.gpu.synchronize();
    for (int i = 0; i < arrays.size(); i++) {
      arrays.get(i).copyFrom(sources.get(i));
    }
    for (int i = 0; i < arrays.size(); i++) {
      assertThat(Arrays.mismatch(arrays.get(i).toArray(), sources.get(i))).isEqualTo(-1);
    }
  }
}
