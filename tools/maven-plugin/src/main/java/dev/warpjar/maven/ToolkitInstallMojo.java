package dev.warpjar.maven;

import org.apache.maven.plugins.annotations.Mojo;

/**
 * Installs nvcc and a C++ compiler from conda-forge in the user's cache, where builds find them.
 */
@Mojo(name = "toolkitInstall", requiresProject = false, aggregator = true, threadSafe = true)
public final class ToolkitInstallMojo extends KernelMojo {
  @Override
  void run(Goals goals) {
    goals.installToolkit();
  }
}
