package dev.warpjar.maven;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.Parameter;
import org.apache.maven.plugins.annotations.ResolutionScope;

/** Compiles the test kernels, and generates a test class for each area. */
@Mojo(
    name = "testCompile",
    defaultPhase = LifecyclePhase.GENERATE_TEST_SOURCES,
    requiresDependencyResolution = ResolutionScope.TEST,
    threadSafe = true)
public final class TestCompileMojo extends GeneratingMojo {
  /** Skips the goal, along with the compilation of the Java tests. */
  @Parameter(property = "maven.test.skip")
  boolean skipTests;

  @Override
  void run(Goals goals) throws IOException {
    if (skipTests) {
      return;
    }
    Path java = target().resolve("generated-test-sources/warpjar");
    Path resources =
        target().resolve("generated-test-resources/warpjar").resolve(label(testSourceDirectory));
    generate(goals, true, java, resources, project.getBuild().getTestOutputDirectory());
    if (Files.isDirectory(java)) {
      project.addTestCompileSourceRoot(java.toString());
      project.addTestResource(resource(resources));
    }
  }
}
