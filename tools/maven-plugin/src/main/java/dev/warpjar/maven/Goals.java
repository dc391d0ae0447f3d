package dev.warpjar.maven;

import dev.warpjar.compiler.KernelBuild;
import dev.warpjar.compiler.command.Toolkits;
import dev.warpjar.compiler.model.AreaSettings;
import dev.warpjar.compiler.model.BuildException;
import dev.warpjar.compiler.model.BuildLog;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.apache.maven.artifact.Artifact;
import org.apache.maven.plugin.MojoFailureException;
import org.apache.maven.plugin.logging.Log;

/**
 * Runs the compiler for the goals. Maven loads every class that a goal's signatures name, and an
 * older Java cannot load the compiler's. So they are named only here, after the goal has checked
 * the version.
 */
final class Goals {
  private final KernelMojo mojo;

  Goals(KernelMojo mojo) {
    this.mojo = mojo;
  }

  void run() throws IOException, MojoFailureException {
    try {
      mojo.run(this);
    } catch (BuildException e) {
      throw new MojoFailureException(e.getMessage());
    }
  }

  KernelBuild mainBuild() {
    return build(mojo.sourceDirectory, false).select(mojo.includes, mojo.excludes);
  }

  KernelBuild testBuild() {
    KernelBuild build =
        build(mojo.testSourceDirectory, true).select(mojo.testIncludes, mojo.testExcludes);
    return mojo.sourceDirectory.isDirectory()
        ? build.includeDirectory(mojo.sourceDirectory.toPath())
        : build;
  }

  private KernelBuild build(File source, boolean test) {
    KernelBuild build =
        KernelBuild.of(
                source.toPath(), mojo.target().resolve("warpjar").resolve(mojo.label(source)))
            .projectDirectory(mojo.project.getBasedir().toPath())
            .settings(
                AreaSettings.DEFAULT
                    .withTiers(mojo.tiers)
                    .withCubins(mojo.cubins)
                    .withDefines(mojo.defines)
                    .withNvccArgs(mojo.nvccArgs))
            .lockCubins(mojo.lockCubins)
            .bindings(mojo.bindings)
            .log(new MavenLog(mojo.getLog()));
    for (Area area : test ? mojo.testAreas : mojo.areas) {
      build.area(
          area.name,
          AreaSettings.DEFAULT
              .withTiers(area.tiers)
              .withCubins(area.cubins)
              .withDefines(area.defines)
              .withNvccArgs(area.nvccArgs));
    }
    mojo.includeDirectories.forEach(folder -> build.includeDirectory(folder.toPath()));
    List<String> scopes = List.of(Artifact.SCOPE_COMPILE, Artifact.SCOPE_PROVIDED);
    mojo.project.getArtifacts().stream()
        .filter(library -> test || scopes.contains(library.getScope()))
        .forEach(library -> build.library(library.getFile().toPath()));
    if (mojo.toolkit != null) {
      build.toolkit(mojo.toolkit.toPath());
    }
    if (mojo.hostCompiler != null) {
      build.hostCompiler(Path.of(mojo.hostCompiler));
    }
    return build;
  }

  void installToolkit() {
    mojo.getLog().info("Its folder is " + Toolkits.install(new MavenLog(mojo.getLog())));
  }

  private record MavenLog(Log log) implements BuildLog {
    @Override
    public void info(String message) {
      log.info(message);
    }

    @Override
    public void warn(String message) {
      log.warn(message);
    }
  }
}
