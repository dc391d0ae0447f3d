package dev.warpjar.maven;

import java.io.IOException;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.ResolutionScope;

/** Compiles the main and test kernels into files to commit, so that builds need no toolkit. */
@Mojo(name = "lock", requiresDependencyResolution = ResolutionScope.TEST, threadSafe = true)
public final class LockMojo extends KernelMojo {
  @Override
  void run(Goals goals) throws IOException {
    goals.mainBuild().lock();
    goals.testBuild().lock();
  }
}
