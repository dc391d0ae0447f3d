package dev.warpjar.gradle;

import org.gradle.api.Action;
import org.gradle.api.GradleException;
import org.gradle.api.Plugin;
import org.gradle.api.Project;
import org.gradle.api.Task;
import org.gradle.api.plugins.JavaPlugin;
import org.gradle.api.tasks.TaskProvider;

/**
 * The plugin {@code dev.warpjar}. It names no class of the compiler, so that any Java can load it.
 */
public final class WarpjarPlugin implements Plugin<Project> {
  static final String GROUP = "warpjar";

  @Override
  public void apply(Project project) {
    int java = Runtime.version().feature();
    if (java < 25) {
      throw new GradleException(
          "Warpjar needs Gradle 9.1 or later on JDK 25, and this Gradle runs on JDK "
              + java
              + ": put toolchainVersion=25 in gradle/gradle-daemon-jvm.properties");
    }
    project.getPluginManager().apply(JavaPlugin.class);
    new KernelTasks(project).register();
  }

  /** Registers a task that always runs. */
  static TaskProvider<Task> register(
      Project project, String name, String description, Action<Task> action) {
    return project
        .getTasks()
        .register(
            name,
            task -> {
              task.setGroup(GROUP);
              task.setDescription(description);
              task.doLast(action);
            });
  }
}
