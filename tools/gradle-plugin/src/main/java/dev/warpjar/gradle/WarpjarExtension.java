package dev.warpjar.gradle;

import java.util.Map;
import java.util.TreeMap;
import javax.inject.Inject;
import org.gradle.api.Action;
import org.gradle.api.file.ConfigurableFileCollection;
import org.gradle.api.file.DirectoryProperty;
import org.gradle.api.model.ObjectFactory;
import org.gradle.api.provider.ListProperty;
import org.gradle.api.provider.Property;

/** The block {@code warpjar} of a build script. Its names are those of the Maven plugin. */
@SuppressWarnings("JavaxInjectOnAbstractMethod") // Gradle makes the subclass.
public abstract class WarpjarExtension extends CompileSettings {
  final Map<String, CompileSettings> areas = new TreeMap<>();
  final Map<String, CompileSettings> testAreas = new TreeMap<>();

  @Inject
  protected abstract ObjectFactory getObjects();

  /** The package of the generated classes. */
  public abstract Property<String> getPackageName();

  /** The form of the generated classes: 1 by default, and 2 for a new project. */
  public abstract Property<Integer> getBindings();

  /** The folder of the kernels. Their lock is the folder beside it whose name ends in -lock. */
  public abstract DirectoryProperty getSourceDirectory();

  /** The folder of the test kernels, which may include the main kernels' headers. */
  public abstract DirectoryProperty getTestSourceDirectory();

  /** Patterns of the source files to compile. By default, every .cu and .ptx file. */
  public abstract ListProperty<String> getIncludes();

  /** Patterns of the source files to leave out. */
  public abstract ListProperty<String> getExcludes();

  /** As includes, for the test kernels. */
  public abstract ListProperty<String> getTestIncludes();

  /** As excludes, for the test kernels. */
  public abstract ListProperty<String> getTestExcludes();

  /** More folders of headers. */
  public abstract ConfigurableFileCollection getIncludeDirectories();

  /** The folder that holds bin/nvcc. By default it is the one that warpjar doctor shows. */
  public abstract DirectoryProperty getToolkit();

  /** The C++ compiler that nvcc uses: a name on PATH, or a path. */
  public abstract Property<String> getHostCompiler();

  /** Whether the lock holds cubins, as it does by default. */
  public abstract Property<Boolean> getLockCubins();

  /** Brings the lock up to date before the kernels are built. */
  public abstract Property<Boolean> getRefreshLock();

  /** For other bindings: generates only this class, with each PTX file as a string constant. */
  public abstract Property<String> getPtxClass();

  /** Has the fake count during the tests, and adds warpjarReport to check. */
  public abstract Property<Boolean> getCoverage();

  /** The share of the kernels' lines that the tests must run, from 0 to 1. */
  public abstract Property<Double> getMinimumLineCoverage();

  /** The same for the ways out of conditions. */
  public abstract Property<Double> getMinimumBranchCoverage();

  /** Sets how one area is compiled, named by its path without the extension. */
  public void area(String name, Action<? super CompileSettings> action) {
    action.execute(
        areas.computeIfAbsent(name, unused -> getObjects().newInstance(CompileSettings.class)));
  }

  /** As {@link #area}, for the test kernels. */
  public void testArea(String name, Action<? super CompileSettings> action) {
    action.execute(
        testAreas.computeIfAbsent(name, unused -> getObjects().newInstance(CompileSettings.class)));
  }
}
