package dev.warpjar.consumers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
@EnabledIfEnvironmentVariable(named = "GRADLE_HOME", matches = ".+")
class GradleIT {
  private static final String SCRIPT = "build.gradle.kts";
  private static final String COMPILED = ":warpjarCompile\n";

  @TempDir static Path home;

  @BeforeAll
  static void install() throws IOException {
    Consumer.installWarpjar();
  }

  @AfterAll
  static void stopTheDaemon() throws Exception {
    new Consumer(home).gradle("--stop");
  }

  private static Consumer starter(String name) throws Exception {
    Consumer.assumeNvcc();
    Consumer project = Consumer.starter(home.resolve(name), "--gradle");
    project.append(
        "gradle.properties",
        "warpjar.tiers=sm_75\nwarpjar.cubins=sm_90\nkotlin.compiler.execution.strategy=in-process\norg.gradle.jvmargs=-Xmx1g -XX:TieredStopAtLevel=1\n");
    project.append(
        "settings.gradle.kts",
        "buildCache.local.directory = \"%s\"\n".formatted(home.resolve("cache")));
    return project;
  }

  @Test
  void aNewProjectPassesAndIsBuiltOnlyOnce() throws Exception {
    Consumer project = starter("Zoë's café");

    assertThat(project.gradle("check", "run"))
        .contains(COMPILED, "lines (100%)", "[12.0, 24.0, 36.0]")
        .doesNotContain("deprecated");
    assertThat(project.gradle("check", "run"))
        .contains("Reusing configuration cache", ":warpjarCompile UP-TO-DATE", ":test UP-TO-DATE");
    assertThat(starter("elsewhere").gradle("check"))
        .contains(":warpjarCompile FROM-CACHE", ":test FROM-CACHE", "lines (100%)");

    project.append("src/main/cuda/untested.cu", "__global__ void idle(int* x) { *x = 1; }\n");
    assertThatThrownBy(() -> project.gradle("check", "-Pwarpjar.minimumLineCoverage=1"))
        .hasMessageContaining("test more, or lower it");
    Files.delete(project.root().resolve("src/main/cuda/untested.cu"));
    project.gradle("jar");
    assertThat(project.root().resolve("build/resources/main/com/example/Untested.warpjar-area"))
        .doesNotExist();
  }

  @Test
  void aLockNeedsNoToolkitAndIsChecked() throws Exception {
    Consumer project = starter("locked");
    String none = "-Pwarpjar.toolkit=" + home;
    project.append("src/test/cuda/probe.cu", "__global__ void probe(int* x) { *x = VALUE; }\n");
    project.append(SCRIPT, "warpjar.testArea(\"probe\") { defines.add(\"VALUE=1\") }\n");
    assertThatThrownBy(() -> project.gradle("classes", none))
        .hasMessageContaining("warpjarToolkitInstall");

    project.gradle("warpjarLock");
    assertThat(project.gradle("clean", "check", none))
        .contains("src/main/cuda-lock is up to date", "src/test/cuda-lock is up to date");

    project.append("src/main/cuda/vectors.cu", "// changed\n");
    assertThatThrownBy(() -> project.gradle("warpjarCheck"))
        .hasMessageContaining("vectors.cu has changed");
    assertThat(project.gradle("check", "-Pwarpjar.lock")).contains("Locked ");
  }

  @Test
  void everyHeaderCountsWhereverItLies() throws Exception {
    Consumer project = starter("headers");
    String header = "library/src/main/resources/META-INF/cuda/include/library/one.cuh";
    project.append("settings.gradle.kts", "include(\"library\")\n");
    project.append(
        "library/build.gradle",
        "plugins { id 'java-library'; id 'dev.warpjar' }\nwarpjar { packageName = 'library' }\n");
    project.append(header, "constexpr int ONE = 1;\n");
    project.append(SCRIPT, "dependencies { implementation(project(\":library\")) }\n");
    project.append(
        "src/main/cuda/vectors.cu", "#include <library/one.cuh>\nstatic_assert(ONE == 1);\n");
    project.gradle("classes");
    project.append(header, "// changed\n");
    assertThat(project.gradle("classes")).contains("Compiling vectors.cu");

    project.append("src/main/stray.cuh", "");
    project.append("src/main/cuda/vectors.cu", "#include \"../stray.cuh\"\n");
    project.gradle("classes");
    project.append("src/main/stray.cuh", "// changed\n");
    assertThat(project.gradle("classes")).contains("Compiling vectors.cu");
  }

  @Test
  void kotlinCallsTheGeneratedClass() throws Exception {
    Consumer project = starter("kotlin");
    Path script = project.root().resolve(SCRIPT);
    Files.writeString(
        script,
        Files.readString(script)
            .replace(
                "    application\n", "    application\n    kotlin(\"jvm\") version \"2.4.21\"\n")
            .replace("com.example.Main", "com.example.HelloKt"));
    project.append(
        "src/main/kotlin/Hello.kt",
        """
        package com.example

        import dev.warpjar.Device
        import dev.warpjar.Launch

        fun main() = Device.open().use { gpu ->
            val x = gpu.upload(floatArrayOf(1f, 2f))
            Vectors.load(gpu).saxpy(Launch.over(2), 2, 2f, x, x)
            println(x.toArray().toList())
        }
        """);

    assertThat(project.gradle("run")).contains("[3.0, 6.0]");
  }
}
