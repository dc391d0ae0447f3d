package dev.warpjar.gradle;

import dev.warpjar.compiler.model.AreaSettings;
import java.util.List;
import java.util.Map;
import org.gradle.api.provider.ListProperty;

/** How all areas are compiled, or one. */
public abstract class CompileSettings {
  /** The PTX targets, such as sm_75 and sm_90a. By default, one for each generation. */
  public abstract ListProperty<String> getTiers();

  /** The GPUs that get machine code, or none. By default, all that the toolkit knows. */
  public abstract ListProperty<String> getCubins();

  /** Preprocessor definitions, each NAME or NAME=VALUE. */
  public abstract ListProperty<String> getDefines();

  /** More words for nvcc's command line. */
  public abstract ListProperty<String> getNvccArgs();

  AreaSettings settings() {
    return AreaSettings.DEFAULT
        .withTiers(getTiers().get())
        .withCubins(getCubins().get())
        .withDefines(getDefines().get())
        .withNvccArgs(getNvccArgs().get());
  }

  void describe(String prefix, Map<String, List<String>> inputs) {
    inputs.put(prefix + "tiers", getTiers().get());
    inputs.put(prefix + "cubins", getCubins().get());
    inputs.put(prefix + "defines", getDefines().get());
    inputs.put(prefix + "nvccArgs", getNvccArgs().get());
  }
}
