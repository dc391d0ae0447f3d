package dev.warpjar.fake;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.warpjar.Device;
import dev.warpjar.Launch;
import dev.warpjar.fake.kernels.Accesses;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class CountsTest {
  @Test
  void sectorsAndConflictsAreThoseThatNsightComputeCounted() throws IOException {
    List<String> records;
    try (InputStream in = CountsTest.class.getResourceAsStream("counts.txt")) {
      records = new String(in.readAllBytes(), UTF_8).lines().toList();
    }
    FakeBackend fake = FakeBackend.builder().checks(false).counting(true).build();
    try (Device gpu = Device.open(fake);
        var data = gpu.upload(new byte[16384])) {
      var module = gpu.load(Accesses.AREA);
      long[] before = new long[4];
      for (String record : records) {
        String[] words = record.split(" ", -1);
        ByteBuffer offsets = ByteBuffer.allocate(128).order(ByteOrder.LITTLE_ENDIAN);
        Stream.of(words).skip(5).forEach(word -> offsets.putInt(Integer.parseInt(word)));
        module.kernel(words[4]).launch(Launch.of(1, 32), offsets.array(), data);
        gpu.synchronize();
        Counts all = fake.counts();
        long[] now = {
          all.sharedLoadConflicts(),
          all.sharedStoreConflicts(),
          all.globalLoadSectors(),
          all.globalStoreSectors()
        };
        for (int i = 0; i < now.length; i++) {
          assertThat(now[i] - before[i]).as(record).isEqualTo(Long.parseLong(words[i]));
        }
        before = now;
      }
    }
    assertThat(records).hasSizeGreaterThan(300);
    assertThatThrownBy(() -> fake.counts().of("absent")).hasMessageContaining("load_shared_16");
  }

  @Test
  void aFakeThatDoesNotCountSaysSo() {
    assertThatThrownBy(() -> new FakeBackend().counts()).hasMessageContaining("counting(true)");
  }
}
