package dev.warpjar.maven;

import dev.warpjar.compiler.KernelReport;
import java.io.File;
import java.nio.file.Path;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.Parameter;

/** Reports the kernels' coverage and memory traffic, and fails below a minimum of coverage. */
@Mojo(name = "report", defaultPhase = LifecyclePhase.VERIFY, threadSafe = true)
@SuppressWarnings("NullAway.Init") // Maven sets the fields.
public final class ReportMojo extends KernelMojo {
  /** Where lcov.info and index.html go. */
  @Parameter(defaultValue = "${project.build.directory}/reports/warpjar")
  File reportDirectory;

  /** The share of the kernels' lines that the tests must run, from 0 to 1. */
  @Parameter(property = "warpjar.minimumLineCoverage")
  double minimumLineCoverage;

  /** The same for the ways out of conditions. */
  @Parameter(property = "warpjar.minimumBranchCoverage")
  double minimumBranchCoverage;

  /** Skips the goal along with the tests. */
  @Parameter(property = "skipTests")
  boolean skipTests;

  /** Likewise. */
  @Parameter(property = "maven.test.skip")
  boolean skipTestSources;

  @Override
  void run(Goals goals) {
    if (skipTests || skipTestSources || !sourceDirectory.isDirectory()) {
      return;
    }
    KernelReport report =
        KernelReport.of(tallies())
            .sourceDirectory(sourceDirectory.toPath())
            .resourceDirectory(Path.of(project.getBuild().getOutputDirectory()))
            .minimum(minimumLineCoverage, minimumBranchCoverage);
    for (File folder : includeDirectories) {
      report.sourceDirectory(folder.toPath());
    }
    getLog().info(report.write(reportDirectory.toPath()));
  }
}
