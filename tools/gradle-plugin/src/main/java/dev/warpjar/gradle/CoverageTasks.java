package dev.warpjar.gradle;

import dev.warpjar.compiler.KernelReport;
import java.nio.file.Files;
import java.util.List;
import java.util.concurrent.Callable;
import org.gradle.api.GradleException;
import org.gradle.api.Project;
import org.gradle.api.Task;
import org.gradle.api.file.Directory;
import org.gradle.api.provider.Provider;
import org.gradle.api.tasks.Input;
import org.gradle.api.tasks.OutputDirectory;
import org.gradle.api.tasks.TaskProvider;
import org.gradle.api.tasks.testing.Test;
import org.gradle.process.CommandLineArgumentProvider;

/** Has the fake count during every task of tests, and reports on that. */
final class CoverageTasks {
  private CoverageTasks() {}

  static void register(Project project, Kernels main, Provider<Directory> areas) {
    WarpjarExtension settings = main.settings;
    Provider<Directory> tallies = project.getLayout().getBuildDirectory().dir("warpjar/tallies");
    Provider<Directory> reports = project.getLayout().getBuildDirectory().dir("reports/warpjar");
    project
        .getTasks()
        .withType(Test.class)
        .configureEach(
            test -> {
              String name = test.getName();
              Counting counting =
                  new Counting(settings.getCoverage(), tallies.map(all -> all.dir(name)));
              test.getJvmArgumentProviders().add(counting);
              test.doFirst(
                  unused ->
                      KernelReport.of(counting.getFolder().get().getAsFile().toPath()).clear());
            });
    TaskProvider<Task> report =
        WarpjarPlugin.register(
            project,
            "warpjarReport",
            "Reports the kernels' coverage and memory traffic, and fails below a minimum.",
            task -> {
              if (!settings.getCoverage().get()) {
                throw new GradleException(
                    "The tests count nothing. Add: warpjar { coverage = true }");
              }
              KernelReport all =
                  KernelReport.of(tallies.get().getAsFile().toPath())
                      .resourceDirectory(areas.get().getAsFile().toPath())
                      .minimum(
                          settings.getMinimumLineCoverage().get(),
                          settings.getMinimumBranchCoverage().get());
              main.folders().forEach(all::sourceDirectory);
              task.getLogger().lifecycle(all.write(reports.get().getAsFile().toPath()));
            });
    report.configure(
        task -> task.dependsOn("test").mustRunAfter(project.getTasks().withType(Test.class)));
    project
        .getTasks()
        .named(
            "check",
            check ->
                check.dependsOn(
                    (Callable<Object>)
                        () ->
                            settings.getCoverage().get() && Files.isDirectory(main.source())
                                ? report
                                : List.of()));
  }

  /** The counts are an output of the tests, so they come back from the build cache with them. */
  static final class Counting implements CommandLineArgumentProvider {
    private final Provider<Boolean> on;
    private final Provider<Directory> folder;

    Counting(Provider<Boolean> on, Provider<Directory> folder) {
      this.on = on;
      this.folder = folder;
    }

    @Input
    public Provider<Boolean> getOn() {
      return on;
    }

    @OutputDirectory
    public Provider<Directory> getFolder() {
      return folder;
    }

    @Override
    public List<String> asArguments() {
      return on.get()
          ? List.of("-D" + KernelReport.PROPERTY + "=" + folder.get().getAsFile())
          : List.of();
    }
  }
}
