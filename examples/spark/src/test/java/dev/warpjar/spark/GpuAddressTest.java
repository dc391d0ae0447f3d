package dev.warpjar.spark;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.UUID;
import org.apache.spark.resource.ResourceInformation;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class GpuAddressTest {
  @Test
  void theDiscoveryScriptsAddressesChooseByUuid(@TempDir Path bin) throws Exception {
    UUID first = new UUID(1, 2);
    UUID second = new UUID(3, 4);
    Path smi = bin.resolve("nvidia-smi");
    Files.writeString(smi, "#!/bin/sh\necho GPU-" + first + "\necho GPU-" + second + "\n");
    Files.setPosixFilePermissions(smi, PosixFilePermissions.fromString("rwx------"));
    ProcessBuilder script = new ProcessBuilder("./find-gpus");
    script.environment().merge("PATH", bin.toString(), (old, own) -> own + ":" + old);

    ResourceInformation found =
        ResourceInformation.parseJson(
            new String(script.start().getInputStream().readAllBytes(), UTF_8));

    assertThat(found.name()).isEqualTo("gpu");
    assertThat(found.addresses())
        .extracting(address -> ExecutorGpus.optionsFor(address).uuid().orElseThrow())
        .containsExactly(first, second);
  }

  @Test
  void anAddressIsOtherwiseAnOrdinal() {
    assertThat(ExecutorGpus.optionsFor("3").ordinal()).hasValue(3);
    assertThatThrownBy(() -> ExecutorGpus.optionsFor("/dev/nvidia0"))
        .hasMessageContainingAll("'/dev/nvidia0'", "discovery script");
  }
}
