package dev.warpjar.maven;

import dev.warpjar.compiler.KernelReport;
import java.util.Properties;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;

/** Has the fake count during the tests, for the goal report. It adds to the property argLine. */
@Mojo(name = "count", defaultPhase = LifecyclePhase.PROCESS_TEST_CLASSES, threadSafe = true)
public final class CountMojo extends KernelMojo {
  @Override
  void run(Goals goals) {
    KernelReport.of(tallies()).clear();
    Properties properties = project.getProperties();
    properties.setProperty(
        "argLine",
        properties.getProperty("argLine", "")
            + " \"-D"
            + KernelReport.PROPERTY
            + "="
            + tallies()
            + "\"");
  }
}
