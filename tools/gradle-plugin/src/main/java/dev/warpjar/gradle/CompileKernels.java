package dev.warpjar.gradle;

import dev.warpjar.compiler.KernelBuild;
import dev.warpjar.compiler.command.Toolkits;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import javax.inject.Inject;
import org.gradle.api.DefaultTask;
import org.gradle.api.GradleException;
import org.gradle.api.file.Directory;
import org.gradle.api.file.DirectoryProperty;
import org.gradle.api.file.FileCollection;
import org.gradle.api.file.FileSystemOperations;
import org.gradle.api.model.ObjectFactory;
import org.gradle.api.provider.Property;
import org.gradle.api.provider.Provider;
import org.gradle.api.tasks.CacheableTask;
import org.gradle.api.tasks.Classpath;
import org.gradle.api.tasks.IgnoreEmptyDirectories;
import org.gradle.api.tasks.Input;
import org.gradle.api.tasks.InputFiles;
import org.gradle.api.tasks.LocalState;
import org.gradle.api.tasks.OutputDirectory;
import org.gradle.api.tasks.PathSensitive;
import org.gradle.api.tasks.PathSensitivity;
import org.gradle.api.tasks.TaskAction;

/** Compiles the kernels, and generates a class for each area. */
@CacheableTask
@SuppressWarnings({
  "InjectOnConstructorOfAbstractClass",
  "JavaxInjectOnAbstractMethod"
}) // Gradle makes the subclass.
public abstract class CompileKernels extends DefaultTask {
  private final Kernels kernels;

  /** The plugin makes these tasks. */
  @Inject
  @SuppressWarnings("this-escape")
  public CompileKernels(Kernels kernels) {
    this.kernels = kernels;
    // Then the task always runs, and the compiler's own cache, which knows every header, spares
    // nvcc.
    getOutputs().upToDateWhen(task -> !StrayHeaders.arePossible(((CompileKernels) task).kernels));
    getOutputs()
        .doNotCacheIf(
            "a header may lie outside the task's inputs",
            task -> StrayHeaders.arePossible(((CompileKernels) task).kernels));
  }

  @Inject
  protected abstract FileSystemOperations getFiles();

  /** The generated classes. */
  @OutputDirectory
  public abstract DirectoryProperty getJavaDirectory();

  /** The areas. */
  @OutputDirectory
  public abstract DirectoryProperty getResourceDirectory();

  @LocalState
  protected Provider<Directory> getWorkDirectory() {
    return kernels.work;
  }

  @InputFiles
  @IgnoreEmptyDirectories
  @PathSensitive(PathSensitivity.RELATIVE)
  protected FileCollection getSources() {
    return treeOf(kernels.source());
  }

  @InputFiles
  @IgnoreEmptyDirectories
  @PathSensitive(PathSensitivity.RELATIVE)
  protected FileCollection getLock() {
    return treeOf(kernels.lock());
  }

  /** Like a class path, their order counts. */
  @Classpath
  protected FileCollection getHeaders() {
    return getObjects()
        .fileCollection()
        .from(
            kernels.settings.getIncludeDirectories(),
            kernels.areTests ? kernels.settings.getSourceDirectory() : List.of(),
            kernels.libraries);
  }

  @Inject
  protected abstract ObjectFactory getObjects();

  private FileCollection treeOf(Path folder) {
    return getObjects().fileCollection().from(folder).getAsFileTree();
  }

  @Input
  protected Map<String, List<String>> getSettings() {
    WarpjarExtension settings = kernels.settings;
    Map<String, List<String>> inputs = new TreeMap<>();
    settings.describe("", inputs);
    kernels.areas().forEach((name, own) -> own.describe(name + " ", inputs));
    inputs.put("includes", kernels.includes());
    inputs.put("excludes", kernels.excludes());
    inputs.put(
        "classes",
        List.of(
            packageName(),
            settings.getBindings().get().toString(),
            settings.getPtxClass().getOrElse("")));
    inputs.put("hostCompiler", List.of(settings.getHostCompiler().getOrElse("")));
    inputs.put(
        "toolkit",
        Files.isDirectory(kernels.source()) ? Toolkits.identity(kernels.toolkit()) : List.of());
    return inputs;
  }

  private String packageName() {
    if (!kernels.settings.getPackageName().isPresent()) {
      throw new GradleException(
          "The generated classes need a package. Add: warpjar { packageName = \"com.example\" }");
    }
    return kernels.settings.getPackageName().get();
  }

  @TaskAction
  protected void compile() {
    // Outputs that came from the build cache are unknown to the compiler, which would leave them.
    getFiles().delete(spec -> spec.delete(getJavaDirectory(), getResourceDirectory()));
    KernelBuild build = kernels.build(getLogger());
    Path java = getJavaDirectory().get().getAsFile().toPath();
    Property<String> ptxClass = kernels.settings.getPtxClass();
    if (ptxClass.isPresent() && !kernels.areTests) {
      build
          .compilePtx(packageName())
          .write(java.resolve(packageName().replace('.', '/')).resolve(ptxClass.get() + ".java"));
    } else {
      build.compile(packageName(), java, getResourceDirectory().get().getAsFile().toPath());
    }
  }
}
