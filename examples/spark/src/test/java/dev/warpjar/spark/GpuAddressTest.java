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
  void theDiscoveryScriptsAddressesChooseWholeGpusAndMigInstances(@TempDir Path bin)
      throws Exception {
    UUID whole = new UUID(1, 2);
    UUID divided = new UUID(3, 4);
    UUID firstInstance = new UUID(5, 6);
    UUID secondInstance = new UUID(7, 8);
    UUID withoutMig = new UUID(9, 10);
    Path smi = bin.resolve("nvidia-smi");
    Files.writeString(
        smi,
        """
        #!/bin/sh
        if [ "$1" = -L ]; then
          echo 'GPU 0: NVIDIA H100 (UUID: GPU-%1$s)'
          echo 'GPU 1: NVIDIA H100 (UUID: GPU-%2$s)'
          echo '  MIG 3g.40gb     Device  0: (UUID: MIG-%3$s)'
          echo '  MIG 1g.10gb     Device  1: (UUID: MIG-%4$s)'
          echo 'GPU 2: NVIDIA L4 (UUID: GPU-%5$s)'
        else
          echo 'GPU-%1$s, Disabled'
          echo 'GPU-%2$s, Enabled'
          echo 'GPU-%5$s, [N/A]'
        fi
        """
            .formatted(whole, divided, firstInstance, secondInstance, withoutMig));
    Files.setPosixFilePermissions(smi, PosixFilePermissions.fromString("rwx------"));
    ProcessBuilder script = new ProcessBuilder("./find-gpus");
    script.environment().merge("PATH", bin.toString(), (old, own) -> own + ":" + old);

    ResourceInformation found =
        ResourceInformation.parseJson(
            new String(script.start().getInputStream().readAllBytes(), UTF_8));

    assertThat(found.name()).isEqualTo("gpu");
    assertThat(found.addresses())
        .extracting(address -> ExecutorGpus.optionsFor(address).uuid().orElseThrow())
        .containsExactly(whole, withoutMig, firstInstance, secondInstance);
  }

  @Test
  void anAddressIsOtherwiseAnOrdinal() {
    assertThat(ExecutorGpus.optionsFor("3").ordinal()).hasValue(3);
    assertThatThrownBy(() -> ExecutorGpus.optionsFor("/dev/nvidia0"))
        .hasMessageContainingAll("'/dev/nvidia0'", "discovery script");
  }
}
