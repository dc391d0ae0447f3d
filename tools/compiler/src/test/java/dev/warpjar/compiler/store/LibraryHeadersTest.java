package dev.warpjar.compiler.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LibraryHeadersTest {
  @TempDir Path root;

  private Path jar(String name, String header, String text) throws IOException {
    try (var jar = new ZipOutputStream(Files.newOutputStream(root.resolve(name)))) {
      jar.putNextEntry(new ZipEntry("META-INF/cuda/include/" + header));
      jar.write(text.getBytes(UTF_8));
      jar.putNextEntry(new ZipEntry("Other.class"));
    }
    return root.resolve(name);
  }

  @Test
  void jarsAndFoldersAreAlike() throws IOException {
    Disk.write(root.resolve("classes/META-INF/cuda/include/b/b.h"), new byte[0]);
    assertThat(LibraryHeaders.of(List.of(jar("a.jar", "a/a.h", ""), root.resolve("classes"))))
        .containsOnlyKeys("a/a.h", "b/b.h");
  }

  @Test
  void rivalsAndPathsOutOfTheFolderAreRefused() throws IOException {
    List<Path> rivals = List.of(jar("a.jar", "x.h", "1"), jar("b.jar", "x.h", "2"));
    assertThatThrownBy(() -> LibraryHeaders.of(rivals))
        .hasMessageContainingAll("a.jar", "b.jar", "x.h");
    List<Path> escaping = List.of(jar("c.jar", "../x.h", ""));
    assertThatThrownBy(() -> LibraryHeaders.of(escaping)).hasMessageContaining("not a plain path");
  }
}
