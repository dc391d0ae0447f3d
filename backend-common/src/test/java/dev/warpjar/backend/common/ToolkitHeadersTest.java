package dev.warpjar.backend.common;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

class ToolkitHeadersTest {
  @TempDir private Path root;

  private Path file(String path) throws IOException {
    Files.createDirectories(root.resolve(path).getParent());
    return Files.createFile(root.resolve(path)).toRealPath();
  }

  @Test
  void findsThemAboveTheDllsOfCuda13() throws IOException {
    Path header = file("include/cuda_fp16.h");

    assertThat(ToolkitHeaders.folders(file("bin/x64/nvrtc64_130_0.dll").toString()))
        .startsWith(header.getParent().toString());
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void followsCondasLinks() throws IOException {
    Path header = file("targets/x86_64-linux/include/cuda_fp16.h");
    Path link = Files.createDirectory(root.resolve("lib")).resolve("libnvrtc.so.13");
    Files.createSymbolicLink(link, file("targets/x86_64-linux/lib/libnvrtc.so.13.0.88"));

    assertThat(ToolkitHeaders.folders(link.toString())).startsWith(header.getParent().toString());
  }
}
