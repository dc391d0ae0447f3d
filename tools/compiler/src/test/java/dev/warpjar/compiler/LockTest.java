package dev.warpjar.compiler;

import static dev.warpjar.compiler.Project.ptx;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.warpjar.compiler.store.Disk;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LockTest {
  private static final String FOLDER = "cuda-lock/a.warpjar-area/";

  private Project project;

  @BeforeEach
  void lock(@TempDir Path root) {
    project = new Project(root).write("cuda/a.ptx", ptx("sm_75", "", ""));
    project.buildWithoutToolkit().lockCubins(false).lock();
  }

  private void check() {
    project.buildWithoutToolkit().check();
  }

  @Test
  void aCheckoutWithCrlfIsNotStale() {
    for (String file : Disk.list(project.root)) {
      project.write(file, project.read(file).replace("\n", "\r\n"));
    }
    project.write(FOLDER + ".DS_Store", "");
    assertThatCode(this::check).doesNotThrowAnyException();
    assertThat(project.compile(project.buildWithoutToolkit()).files())
        .containsEntry("a.sm_75.ptx", ptx("sm_75", "", ""));
  }

  @ParameterizedTest
  @ValueSource(strings = {"sm_75.ptx", "manifest.txt", "signatures.txt", "stamp.txt"})
  void findsEditedAndMissingFiles(String file) {
    project.write(FOLDER + file, project.read(FOLDER + file).replace("a", "b"));
    assertThatThrownBy(this::check).hasMessageContainingAll("edited: ", file);
    Disk.delete(project.root, FOLDER + file);
    assertThatThrownBy(this::check).hasMessageContainingAll("missing: ", file);
  }

  @Test
  void findsChangedSourcesAndSettings() {
    assertThatThrownBy(() -> project.build().settings(Project.targets("sm_80", "none")).check())
        .hasMessageContainingAll("stale: ", "tiers [sm_75]", "[sm_80]");
    project.write("cuda/a.ptx", ptx("sm_75", "", "membar.gl;"));
    assertThatThrownBy(this::check).hasMessageContainingAll("stale: ", "a.ptx has changed");
  }

  @Test
  void aStaleLockIsNotShipped() {
    project.write("cuda/a.ptx", ptx("sm_75", "", "membar.gl;"));
    assertThat(project.compile(project.buildWithoutToolkit()).files().get("a.sm_75.ptx"))
        .contains("membar");
    assertThat(project.warnings).singleElement().asString().contains("out of date");
  }

  @Test
  void findsNewAreasAndNewVariants() {
    project.write("cuda/b.ptx", ptx("sm_75", "", "")).write("cuda/a.sm_80.ptx", "");
    assertThatThrownBy(this::check)
        .hasMessageContainingAll("missing: ", "b.warpjar-area", "stale: ", "a.sm_80.ptx");
  }

  @Test
  void lockingRemovesStraysFromAreasButNoOtherFile() {
    project
        .write(FOLDER + "sm_90.ptx", "")
        .write("cuda-lock/gone.warpjar-area/stamp.txt", "")
        .write("cuda-lock/notes.txt", "mine");
    assertThatThrownBy(this::check)
        .hasMessageContainingAll("stray: ", "sm_90.ptx", "gone.warpjar-area", "notes.txt");
    project.buildWithoutToolkit().lockCubins(false).refreshLock();
    assertThat(project.read("cuda-lock/notes.txt")).isEqualTo("mine");
    Disk.delete(project.root, "cuda-lock/notes.txt");
    assertThatCode(this::check).doesNotThrowAnyException();
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "\n", " \n\n"})
  void aCommitHookLeavesItCurrent(String ending) {
    project.write("cuda/a.ptx", ptx("sm_75", "", "") + "\n\n");
    project.buildWithoutToolkit().lockCubins(false).lock();
    for (String file : Disk.list(project.root.resolve(FOLDER))) {
      project.write(
          FOLDER + file,
          project.read(FOLDER + file).replaceAll("\\h+\n", "\n").stripTrailing() + ending);
    }
    assertThatCode(this::check).doesNotThrowAnyException();
  }
}
