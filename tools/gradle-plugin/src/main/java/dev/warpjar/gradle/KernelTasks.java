package dev.warpjar.gradle;

import dev.warpjar.compiler.command.Toolkits;
import java.nio.file.Files;
import java.util.List;
import java.util.concurrent.Callable;
import org.gradle.api.Project;
import org.gradle.api.Task;
import org.gradle.api.attributes.LibraryElements;
import org.gradle.api.file.Directory;
import org.gradle.api.file.FileCollection;
import org.gradle.api.provider.Provider;
import org.gradle.api.tasks.SourceSet;
import org.gradle.api.tasks.SourceSetContainer;
import org.gradle.api.tasks.TaskProvider;

/** Adds the extension and the tasks to a project. */
final class KernelTasks {
  private final Project project;
  private final WarpjarExtension settings;

  KernelTasks(Project project) {
    this.project = project;
    this.settings = project.getExtensions().create("warpjar", WarpjarExtension.class);
  }

  void register() {
    setConventions();
    SourceSetContainer sets = project.getExtensions().getByType(SourceSetContainer.class);
    Kernels main = register(sets.getByName("main"), false);
    Kernels tests = register(sets.getByName("test"), true);
    WarpjarPlugin.register(
            project,
            "warpjarLock",
            "Compiles the kernels into files to commit, so that builds need no toolkit.",
            task -> List.of(main, tests).forEach(it -> it.build(task.getLogger()).lock()))
        .configure(task -> task.dependsOn(main.libraries, tests.libraries));
    TaskProvider<Task> check =
        WarpjarPlugin.register(
            project,
            "warpjarCheck",
            "Fails unless the locks match the sources.",
            task -> List.of(main, tests).forEach(it -> it.build(task.getLogger()).check()));
    check.configure(
        task ->
            task.dependsOn(main.libraries, tests.libraries)
                .mustRunAfter("warpjarLock", "warpjarCompile", "warpjarTestCompile"));
    project
        .getTasks()
        .named(
            "check",
            task ->
                task.dependsOn(
                    (Callable<Object>)
                        () ->
                            Files.isDirectory(main.lock()) || Files.isDirectory(tests.lock())
                                ? check
                                : List.of()));
    WarpjarPlugin.register(
        project,
        "warpjarToolkitInstall",
        "Installs nvcc and a C++ compiler from conda-forge in your cache.",
        task ->
            task.getLogger()
                .lifecycle("Its folder is " + Toolkits.install(new GradleLog(task.getLogger()))));
    CoverageTasks.register(project, main, output("main", "resources"));
  }

  private void setConventions() {
    Directory root = project.getLayout().getProjectDirectory();
    settings.getSourceDirectory().convention(root.dir("src/main/cuda"));
    settings.getTestSourceDirectory().convention(root.dir("src/test/cuda"));
    settings.getBindings().convention(1);
    settings.getCoverage().convention(false);
    settings
        .getTiers()
        .convention(property("tiers").map(it -> List.of(it.split(",", -1))).orElse(List.of()));
    settings
        .getCubins()
        .convention(property("cubins").map(it -> List.of(it.split(",", -1))).orElse(List.of()));
    settings.getToolkit().convention(root.dir(property("toolkit")));
    settings.getHostCompiler().convention(property("hostCompiler"));
    settings
        .getLockCubins()
        .convention(property("lockCubins").map(it -> !it.equals("false")).orElse(true));
    settings
        .getRefreshLock()
        .convention(property("lock").map(it -> !it.equals("false")).orElse(false));
    settings
        .getMinimumLineCoverage()
        .convention(property("minimumLineCoverage").map(Double::valueOf).orElse(0.0));
    settings
        .getMinimumBranchCoverage()
        .convention(property("minimumBranchCoverage").map(Double::valueOf).orElse(0.0));
  }

  private Provider<String> property(String name) {
    return project.getProviders().gradleProperty("warpjar." + name);
  }

  private Kernels register(SourceSet set, boolean areTests) {
    // For a project in the same build, the class path would have its classes without its headers.
    LibraryElements jars = project.getObjects().named(LibraryElements.class, LibraryElements.JAR);
    FileCollection libraries =
        project
            .getConfigurations()
            .getByName(set.getCompileClasspathConfigurationName())
            .getIncoming()
            .artifactView(
                view ->
                    view.attributes(
                        it -> it.attribute(LibraryElements.LIBRARY_ELEMENTS_ATTRIBUTE, jars)))
            .getFiles();
    Kernels kernels =
        new Kernels(
            settings,
            areTests,
            libraries,
            project.getLayout().getBuildDirectory().dir("warpjar/" + set.getName()),
            project.getProjectDir());
    String name = areTests ? "warpjarTest" : "warpjar";
    TaskProvider<Task> refresh =
        WarpjarPlugin.register(
            project,
            name + "RefreshLock",
            "Locks the areas whose lock is stale.",
            task -> kernels.build(task.getLogger()).refreshLock());
    refresh.configure(task -> task.dependsOn(libraries).setGroup(null));
    TaskProvider<CompileKernels> compile =
        project.getTasks().register(name + "Compile", CompileKernels.class, kernels);
    compile.configure(
        task -> {
          task.setGroup(WarpjarPlugin.GROUP);
          task.setDescription(
              "Compiles the " + set.getName() + " kernels, and generates a class for each area.");
          task.getJavaDirectory().convention(output(set.getName(), "sources"));
          task.getResourceDirectory().convention(output(set.getName(), "resources"));
          task.dependsOn(
              (Callable<Object>) () -> settings.getRefreshLock().get() ? refresh : List.of());
          task.mustRunAfter("warpjarLock", "warpjarToolkitInstall");
        });
    set.getJava().srcDir(compile.flatMap(CompileKernels::getJavaDirectory));
    set.getResources().srcDir(compile.flatMap(CompileKernels::getResourceDirectory));
    return kernels;
  }

  private Provider<Directory> output(String set, String kind) {
    return project.getLayout().getBuildDirectory().dir("generated/" + kind + "/warpjar/" + set);
  }
}
