package dev.warpjar.backend.common;

import static dev.warpjar.backend.common.NvidiaLibrary.CUBLAS;
import static dev.warpjar.backend.common.NvidiaLibrary.CUBLAS_LT;
import static dev.warpjar.backend.common.NvidiaLibrary.DRIVER;
import static dev.warpjar.backend.common.NvidiaLibrary.NVRTC;
import static dev.warpjar.backend.common.NvidiaLibrary.NVTX;
import static org.assertj.core.api.Assertions.assertThat;

import dev.warpjar.backend.common.LibrarySearch.Loaded;
import dev.warpjar.backend.common.LibrarySearch.Loader;
import dev.warpjar.backend.common.LibrarySearch.Result;
import dev.warpjar.ptx.CudaVersion;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LibrarySearchTest {
  private static final Platform LINUX = new Platform("Linux", "amd64", Map.of());

  private static Loader having(String... locations) {
    return location -> {
      if (!List.of(locations).contains(location)) {
        throw new IllegalArgumentException(location);
      }
      return _ -> Optional.empty();
    };
  }

  private static String location(Result result) {
    return result.loaded().map(Loaded::location).orElse("nowhere");
  }

  @Test
  void triesTheUsersFoldersThenTheLoaderThenTheToolkit() {
    Result result = new LibrarySearch(LINUX, List.of("/my libs")).find(CUBLAS, having());

    assertThat(result.loaded()).isEmpty();
    assertThat(result.tried())
        .containsExactly(
            "/my libs/libcublas.so.13",
            "/my libs/libcublas.so.12",
            "/my libs/libcublas.so",
            "libcublas.so.13",
            "libcublas.so.12",
            "/usr/local/cuda/lib64/libcublas.so.13",
            "/usr/local/cuda/lib64/libcublas.so.12",
            "libcublas.so",
            "/usr/local/cuda/lib64/libcublas.so");
  }

  @Test
  void prefersAnOlderReleaseThatTheUserNamed() {
    Loader loader = having("libcublas.so.13", "/opt/libcublas.so.12");

    assertThat(location(new LibrarySearch(LINUX, List.of("/opt")).find(CUBLAS, loader)))
        .isEqualTo("/opt/libcublas.so.12");
  }

  @Test
  void takesAReleaseThatTheDriverCannotRunOnlyIfThereIsNoOther() {
    LibrarySearch search = new LibrarySearch(LINUX, List.of()).forDriver(new CudaVersion(12, 8));
    String older = "/usr/local/cuda/lib64/libcublas.so.12";

    assertThat(location(search.find(CUBLAS, having("libcublas.so.13", "libcublas.so", older))))
        .isEqualTo(older);
    assertThat(location(search.find(CUBLAS, having("libcublas.so.13"))))
        .isEqualTo("libcublas.so.13");
  }

  @Test
  void aStubOnTheLoadersPathDoesNotHideAMountedDriver() {
    String mounted = "/usr/local/nvidia/lib64/libcuda.so.1";
    LibrarySearch search = new LibrarySearch(LINUX, List.of());

    assertThat(location(search.find(DRIVER, having("libcuda.so", mounted)))).isEqualTo(mounted);
  }

  @Test
  void findsTheNvtxOfAnOlderToolkit() {
    Result result = new LibrarySearch(LINUX, List.of()).find(NVTX, having("libnvToolsExt.so.1"));

    assertThat(result.loaded()).isPresent();
  }

  @Test
  void matchesCublasToTheCublasLtThatWasFound() {
    LibrarySearch search = new LibrarySearch(LINUX, List.of("/a", "/b"));
    String lt = "/b/libcublasLt.so.12";

    Loader both = having("/a/libcublas.so.12", "/b/libcublas.so.12");
    assertThat(location(search.findToMatch(CUBLAS, CUBLAS_LT, lt, both)))
        .isEqualTo("/b/libcublas.so.12");
    assertThat(search.findToMatch(CUBLAS, CUBLAS_LT, lt, having("/b/libcublas.so.13")).loaded())
        .isEmpty();
  }

  @Test
  void findsTheDriverOfWslAndOfJetson() {
    Platform arm = new Platform("Linux", "aarch64", Map.of("CUDA_HOME", "/cuda/"));

    assertThat(new LibrarySearch(LINUX, List.of()).find(DRIVER, having()).tried())
        .startsWith("libcuda.so.1", "/usr/lib/wsl/lib/libcuda.so.1");
    assertThat(new LibrarySearch(arm, List.of()).find(DRIVER, having()).tried())
        .contains("/usr/lib/aarch64-linux-gnu/tegra/libcuda.so.1");
    assertThat(new LibrarySearch(arm, List.of()).find(CUBLAS, having()).tried())
        .contains("/cuda/targets/sbsa-linux/lib/libcublas.so.13");
  }

  @Test
  void knowsTheNamesOnWindows() {
    Platform windows = new Platform("Windows 11", "amd64", Map.of("CUDA_PATH", "C:\\CUDA"));
    LibrarySearch search = new LibrarySearch(windows, List.of());

    assertThat(search.find(DRIVER, having()).tried()).containsExactly("nvcuda.dll");
    assertThat(search.find(NVRTC, having()).tried())
        .startsWith("nvrtc64_130_0.dll", "nvrtc64_120_0.dll");
    assertThat(search.find(CUBLAS_LT, having()).tried())
        .contains("C:\\CUDA\\bin\\x64\\cublasLt64_13.dll", "C:\\CUDA\\bin\\cublasLt64_12.dll");
  }

  @Test
  void stopsAtABrokenFileThatTheUserNamed(@TempDir Path folder) throws IOException {
    Path broken = Files.writeString(folder.resolve("libcublas.so.13"), "not a library");

    Result result =
        new LibrarySearch(LINUX, List.of(folder.toString()))
            .find(CUBLAS, having("libcublas.so.13"));

    assertThat(result.loaded()).isEmpty();
    assertThat(result.unloadable()).contains(folder + "/" + broken.getFileName());
  }
}
