package dev.warpjar.compiler.model;

import dev.warpjar.ptx.PtxTier;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** How areas are compiled: all of them, or one. Immutable: start from {@link #DEFAULT}. */
public final class AreaSettings {
  /** Sets nothing, so that the installed toolkit decides the tiers and the cubins. */
  public static final AreaSettings DEFAULT =
      new AreaSettings(Optional.empty(), Optional.empty(), List.of(), List.of());

  private final Optional<List<PtxTier>> tiers;
  private final Optional<List<PtxTier>> cubins;
  private final List<String> defines;
  private final List<String> nvccArgs;

  private AreaSettings(
      Optional<List<PtxTier>> tiers,
      Optional<List<PtxTier>> cubins,
      List<String> defines,
      List<String> nvccArgs) {
    this.tiers = tiers;
    this.cubins = cubins;
    this.defines = List.copyOf(defines);
    this.nvccArgs = List.copyOf(nvccArgs);
  }

  /**
   * Returns a copy with these PTX targets, such as {@code sm_75}. An empty list leaves them open.
   *
   * @throws BuildException if a name is not a tier's
   */
  public AreaSettings withTiers(List<String> names) {
    return new AreaSettings(parse(names), cubins, defines, nvccArgs);
  }

  /**
   * Returns a copy that assembles machine code for these GPUs, such as {@code sm_90}, or for just
   * {@code none}. An empty list leaves them open.
   *
   * @throws BuildException if a name is not a tier's
   */
  public AreaSettings withCubins(List<String> names) {
    var targets = names.equals(List.of("none")) ? Optional.of(List.<PtxTier>of()) : parse(names);
    return new AreaSettings(tiers, targets, defines, nvccArgs);
  }

  /**
   * Returns a copy with these preprocessor definitions in place of its own.
   *
   * @throws BuildException unless each is {@code NAME} or {@code NAME=VALUE}
   */
  public AreaSettings withDefines(List<String> definitions) {
    for (String define : definitions) {
      if (!define.matches("[A-Za-z_]\\w*(\\([^)]*\\))?(=.*)?")) {
        throw new BuildException(
            "'" + define + "' is not a define: write NAME or NAME=VALUE, on one line");
      }
    }
    return new AreaSettings(tiers, cubins, definitions, nvccArgs);
  }

  /** Returns a copy with these extra words for nvcc's command line in place of its own. */
  public AreaSettings withNvccArgs(List<String> words) {
    return new AreaSettings(tiers, cubins, defines, words);
  }

  private static Optional<List<PtxTier>> parse(List<String> names) {
    try {
      return Optional.of(
              names.stream().map(String::strip).map(PtxTier::parse).distinct().sorted().toList())
          .filter(parsed -> !parsed.isEmpty());
    } catch (IllegalArgumentException e) {
      throw new BuildException(String.valueOf(e.getMessage()), e);
    }
  }

  /** Applies one area's settings: its tiers and cubins replace these, and the rest follows them. */
  public AreaSettings refinedBy(AreaSettings area) {
    return new AreaSettings(
        area.tiers.or(() -> tiers),
        area.cubins.or(() -> cubins),
        Stream.concat(defines.stream(), area.defines.stream()).toList(),
        Stream.concat(nvccArgs.stream(), area.nvccArgs.stream()).toList());
  }

  /** Returns the PTX targets, lowest first, if they are set. */
  public Optional<List<PtxTier>> tiers() {
    return tiers;
  }

  /** Returns the cubin targets, lowest first, if they are set. */
  public Optional<List<PtxTier>> cubins() {
    return cubins;
  }

  /** Returns the preprocessor definitions, in order. */
  public List<String> defines() {
    return defines;
  }

  /** Returns the extra words of nvcc's command line. */
  public List<String> nvccArgs() {
    return nvccArgs;
  }
}
