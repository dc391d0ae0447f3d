package dev.warpjar;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FlightRecorderTest {
  @Test
  void loadsLaunchesCopiesAndAllocationsAreRecorded(@TempDir Path folder) throws IOException {
    Path file = folder.resolve("run.jfr");
    try (Recording recording = new Recording()) {
      recording.start();
      try (var f = new Fixture<>(new FullDriver());
          var array = f.gpu.upload(new int[3])) {
        f.store.launch(Launch.of(2, 32), array, 1);
      }
      recording.dump(file);
    }

    List<RecordedEvent> events = RecordingFile.readAllEvents(file);
    assertThat(values(events, "Load", "tier")).containsExactly("sm_75");
    assertThat(values(events, "Launch", "kernel")).containsExactly("ptx.store");
    assertThat(values(events, "Copy", "bytes")).containsExactly(12L);
    assertThat(values(events, "Allocation", "released")).containsExactlyInAnyOrder(false, true);
  }

  private static List<Object> values(List<RecordedEvent> events, String name, String field) {
    return events.stream()
        .filter(event -> event.getEventType().getName().equals("dev.warpjar." + name))
        .<Object>map(event -> event.getValue(field))
        .toList();
  }
}
