package dev.warpjar.maven;

import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.apache.maven.plugin.AbstractMojo;
import org.apache.maven.plugin.MojoExecutionException;
import org.apache.maven.plugin.MojoFailureException;
import org.apache.maven.plugins.annotations.Parameter;
import org.apache.maven.project.MavenProject;
import org.jspecify.annotations.Nullable;

/** The settings that all goals share, so that they agree on what a lock was made from. */
@SuppressWarnings("NullAway.Init") // Maven sets the fields.
abstract class KernelMojo extends AbstractMojo {
  @Parameter(defaultValue = "${project}", readonly = true, required = true)
  MavenProject project;

  /** The folder of the kernels. Their lock is the folder beside it whose name ends in -lock. */
  @Parameter(defaultValue = "${project.basedir}/src/main/cuda")
  File sourceDirectory;

  /** The folder of the test kernels, which may include the main kernels' headers. */
  @Parameter(defaultValue = "${project.basedir}/src/test/cuda")
  File testSourceDirectory;

  /** The PTX targets, such as sm_75,sm_90a. By default, one for each generation from sm_75. */
  @Parameter(property = "warpjar.tiers")
  List<String> tiers = List.of();

  /** The GPUs that get machine code, or none. By default, all that the toolkit knows. */
  @Parameter(property = "warpjar.cubins")
  List<String> cubins = List.of();

  /** Preprocessor definitions, each NAME or NAME=VALUE. */
  @Parameter List<String> defines = List.of();

  /** More words for nvcc's command line. */
  @Parameter List<String> nvccArgs = List.of();

  /** Settings for single areas: a name, and any of tiers, cubins, defines and nvccArgs. */
  @Parameter List<Area> areas = List.of();

  /** As areas, for the test kernels. */
  @Parameter List<Area> testAreas = List.of();

  /** Patterns of the source files to compile. By default, every .cu and .ptx file. */
  @Parameter List<String> includes = List.of();

  /** Patterns of the source files to leave out. */
  @Parameter List<String> excludes = List.of();

  /** As includes, for the test kernels. */
  @Parameter List<String> testIncludes = List.of();

  /** As excludes, for the test kernels. */
  @Parameter List<String> testExcludes = List.of();

  /** More folders of headers. */
  @Parameter List<File> includeDirectories = List.of();

  /** The folder that holds bin/nvcc. By default it is the one that warpjar doctor shows. */
  @Parameter(property = "warpjar.toolkit")
  @Nullable File toolkit;

  /** The C++ compiler that nvcc uses: a name on PATH, or a path. */
  @Parameter(property = "warpjar.hostCompiler")
  @Nullable String hostCompiler;

  /** Whether the lock holds cubins. Without them, a build assembles them if it finds ptxas. */
  @Parameter(property = "warpjar.lockCubins", defaultValue = "true")
  boolean lockCubins;

  /**
   * The form of the generated classes: 1 keeps all that release 0.1.0 generated, and new projects
   * take 2.
   */
  @Parameter(defaultValue = "1")
  int bindings = 1;

  /** Skips the goal. */
  @Parameter(property = "warpjar.skip")
  boolean skip;

  abstract void run(Goals goals) throws IOException;

  @Override
  public final void execute() throws MojoExecutionException, MojoFailureException {
    if (skip) {
      return;
    }
    int java = Runtime.version().feature();
    if (java < 25) {
      throw new MojoFailureException(
          "Warpjar needs Maven 3.9 on JDK 25, and this Maven runs on JDK "
              + java
              + ": set JAVA_HOME");
    }
    try {
      new Goals(this).run();
    } catch (IOException e) {
      throw new MojoExecutionException("Cannot read or write a file: " + e, e);
    }
  }

  /** Names a source folder's part of the build folder, so that executions keep apart. */
  String label(File source) {
    Path base = project.getBasedir().toPath();
    return base.relativize(source.toPath()).toString().replaceAll("[^\\p{L}\\p{N}_]", "-");
  }

  Path tallies() {
    return target().resolve("warpjar-tallies");
  }

  Path target() {
    return Path.of(project.getBuild().getDirectory());
  }
}
