package dev.warpjar.compiler.model;

import dev.warpjar.ptx.PtxTier;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** How areas are compiled: all of them, or one. Immutable. */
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
   * Reads settings as a user writes them. An empty list leaves its setting open.
   *
   * @param tiers names such as {@code sm_75}
   * @param cubins names such as {@code sm_90}, or just {@code none}
   * @param defines each {@code NAME} or {@code NAME=VALUE}
   * @param nvccArgs one word of nvcc's command line each
   * @throws CompileException if a name is not a tier's, or a define has another form
   */
  public static AreaSettings of(
      List<String> tiers, List<String> cubins, List<String> defines, List<String> nvccArgs) {
    for (String define : defines) {
      if (!define.matches("[A-Za-z_]\\w*(\\([^)]*\\))?(=.*)?")) {
        throw new CompileException(
            "'" + define + "' is not a define: write NAME or NAME=VALUE, on one line");
      }
    }
    return new AreaSettings(
        parse(tiers),
        cubins.equals(List.of("none")) ? Optional.of(List.of()) : parse(cubins),
        defines,
        nvccArgs);
  }

  private static Optional<List<PtxTier>> parse(List<String> names) {
    try {
      return Optional.of(
              names.stream().map(String::strip).map(PtxTier::parse).distinct().sorted().toList())
          .filter(parsed -> !parsed.isEmpty());
    } catch (IllegalArgumentException e) {
      throw new CompileException(String.valueOf(e.getMessage()), e);
    }
  }

  /** Applies one area's settings: its tiers and cubins replace these, and the rest follows them. */
  public AreaSettings with(AreaSettings area) {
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
