package dev.warpjar.maven;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.Parameter;
import org.apache.maven.plugins.annotations.ResolutionScope;
import org.jspecify.annotations.Nullable;

/** Compiles the kernels, and generates a class for each area. */
@Mojo(
    name = "compile",
    defaultPhase = LifecyclePhase.GENERATE_SOURCES,
    requiresDependencyResolution = ResolutionScope.COMPILE,
    threadSafe = true)
public final class CompileMojo extends GeneratingMojo {
  /** For other bindings: generates only this class, with each PTX file as a string constant. */
  @Parameter @Nullable String ptxClass;

  @Override
  void run(Goals goals) throws IOException {
    Path java = target().resolve("generated-sources/warpjar");
    Path resources =
        target().resolve("generated-resources/warpjar").resolve(label(sourceDirectory));
    if (ptxClass == null) {
      generate(goals, false, java, resources, project.getBuild().getOutputDirectory());
    } else {
      Path file = java.resolve(packageName.replace('.', '/')).resolve(ptxClass + ".java");
      if (refreshLock) {
        goals.mainBuild().refreshLock();
      }
      goals.mainBuild().compilePtx(packageName).write(file);
    }
    if (Files.isDirectory(java)) {
      project.addCompileSourceRoot(java.toString());
      project.addResource(resource(resources));
    }
  }
}
