package dev.warpjar.maven;

import java.io.IOException;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.ResolutionScope;

/** Fails if a lock has stale, edited, missing or stray files. It needs no toolkit. */
@Mojo(
    name = "check",
    defaultPhase = LifecyclePhase.VERIFY,
    requiresDependencyResolution = ResolutionScope.TEST,
    threadSafe = true)
public final class CheckMojo extends KernelMojo {
  @Override
  void run(Goals goals) throws IOException {
    goals.mainBuild().check();
    goals.testBuild().check();
  }
}
