package dev.warpjar.compiler.toolkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.warpjar.compiler.model.BuildLog;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Installs through a stand-in for micromamba, whose fifth argument is the folder. */
@EnabledOnOs(OS.LINUX)
class CachedToolkitTest {
  private static final String MAKES_NVCC =
      """
      mkdir -p "$5/bin"
      printf '#!/bin/sh\\necho warpjar_host GCC 14 >host.txt\\n' >"$5/bin/nvcc"
      chmod +x "$5/bin/nvcc"
      """;

  private Path root;
  private final Map<String, String> environment = new HashMap<>();

  @BeforeEach
  void setUp(@TempDir Path temporary) {
    root = temporary.resolve("Zoë's home");
    environment.put("HOME", root.toString());
    environment.put("PATH", root.resolve("bin").toString());
  }

  private void program(String file, String script) throws IOException {
    Files.createDirectories(root.resolve(file).getParent());
    assertThat(
            Files.writeString(root.resolve(file), "#!/bin/sh\n" + script)
                .toFile()
                .setExecutable(true))
        .isTrue();
  }

  private Path install() {
    return CachedToolkit.install(environment, BuildLog.SILENT);
  }

  private Optional<Path> found() {
    return Toolkit.find(Optional.empty(), Optional.empty(), environment).nvcc().map(Nvcc::program);
  }

  @ParameterizedTest
  @ValueSource(strings = {"micromamba", "mamba", "conda"})
  void itIsInstalledOnceAndThenFound(String manager) throws IOException {
    program("bin/" + manager, MAKES_NVCC);
    assertThat(found()).isEmpty();

    Path home = install();

    assertThat(found()).hasValue(home.resolve("bin/nvcc"));
    program("bin/" + manager, "exit 1");
    assertThat(install()).isEqualTo(home);
  }

  @Test
  void aVariableComesBeforeTheCacheAndTheCacheBeforePath() throws IOException {
    program("bin/micromamba", MAKES_NVCC);
    program("bin/nvcc", "");
    program("env/bin/nvcc", "");
    Path home = install();
    assertThat(found()).hasValue(home.resolve("bin/nvcc"));

    environment.put("CONDA_PREFIX", root.resolve("env").toString());
    assertThat(found()).hasValue(root.resolve("env/bin/nvcc"));
  }

  @Test
  void aFailedInstallLeavesNothing() throws IOException {
    program("bin/micromamba", MAKES_NVCC + "echo no route to host; exit 1");

    assertThatThrownBy(this::install).hasMessageContainingAll("no route to host", "try again");

    assertThat(found()).isEmpty();
    assertThat(root.resolve(".cache/warpjar").toFile().list()).containsExactly("installing");
  }

  @Test
  void whatAKilledInstallLeftIsNotFoundAndIsReplaced() throws IOException {
    program(".cache/warpjar/partial-toolkit/bin/ptxas", "");
    program("bin/micromamba", MAKES_NVCC);
    assertThat(Toolkit.find(Optional.empty(), Optional.empty(), environment).ptxas()).isEmpty();

    assertThat(install().resolve("bin").toFile().list()).containsExactly("nvcc");
  }

  @Test
  void messagesSayWhatWorks() {
    assertThatThrownBy(this::install).hasMessageContaining("install micromamba");
    assertThat(
            Toolkit.find(Optional.empty(), Optional.empty(), environment).missing("nvcc", "k.cu"))
        .hasMessageContaining("warpjar toolkit install");
    assertThat(CachedToolkit.remedy("Mac OS X", "aarch64"))
        .contains("Locked kernels build here", "container");
    assertThat(CachedToolkit.remedy("Windows 11", "amd64")).contains("WSL");
  }
}
