package dev.warpjar.area;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.warpjar.model.WarpjarException;
import dev.warpjar.ptx.ComputeCapability;
import dev.warpjar.ptx.CudaVersion;
import dev.warpjar.ptx.PtxSummary;
import dev.warpjar.ptx.PtxSyntaxException;
import dev.warpjar.ptx.PtxTier;
import dev.warpjar.ptx.PtxVersion;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One variant of an area: PTX and the cubins assembled from it. It is immutable, equal to another
 * of the same content, and reads a stored file only when asked for its content.
 */
public final class EmbeddedPtx {
  private final Image text;
  private final @Nullable PtxVersion isa;
  private final Map<Cubin, Image> cubins;

  /** Describes machine code: its target, and the toolkit that assembled it. */
  public record Cubin(PtxTier target, CudaVersion toolkit) {
    private static final Set<String> TEGRA =
        Set.of("5.3", "6.2", "7.2", "8.7", "8.8", "10.1", "11.0");

    /** Tells whether a discrete GPU runs this. An integrated one runs only its own capability's. */
    public boolean runsOn(ComputeCapability device) {
      return TEGRA.contains(target.capability().toString())
          ? device.equals(target.capability())
          : device.major() == target.capability().major() && target.runsOn(device);
    }
  }

  EmbeddedPtx(Image text, @Nullable PtxVersion isa, Map<Cubin, Image> cubins) {
    this.text = text;
    this.isa = isa;
    this.cubins = Map.copyOf(cubins);
  }

  /**
   * Returns a variant without cubins. The text is not parsed here. Since the driver takes only
   * ASCII, even in comments, a byte-order mark is dropped and other characters become {@code ?}.
   */
  public static EmbeddedPtx of(String text) {
    return of(text, null);
  }

  static EmbeddedPtx of(String text, @Nullable PtxVersion isa) {
    String bare = text.startsWith("\uFEFF") ? text.substring(1) : text;
    return new EmbeddedPtx(Image.owning(bare.getBytes(US_ASCII)), isa, Map.of());
  }

  /** Returns a copy that has this cubin, in place of any other for the same target. */
  public EmbeddedPtx withCubin(Cubin cubin, byte[] code) {
    Map<Cubin, Image> more = new HashMap<>(cubins);
    more.keySet().removeIf(old -> old.target().equals(cubin.target()));
    more.put(cubin, Image.owning(code.clone()));
    return new EmbeddedPtx(text, isa, more);
  }

  /**
   * Reads the PTX.
   *
   * @throws WarpjarException if its file is missing or altered
   */
  public String text() {
    return new String(text.read(), UTF_8);
  }

  /**
   * Returns the version of the instruction set.
   *
   * @throws PtxSyntaxException if this variant was made from malformed text
   */
  public PtxVersion isa() {
    return isa != null ? isa : PtxSummary.parse(text()).isa();
  }

  /** Lists the cubins, from the lowest target. */
  public List<Cubin> cubins() {
    return cubins.keySet().stream().sorted(Comparator.comparing(Cubin::target)).toList();
  }

  Image textImage() {
    return text;
  }

  Image image(Cubin cubin) {
    Image image = cubins.get(cubin);
    if (image == null) {
      throw new IllegalArgumentException(
          "The variant has no " + cubin + ". Choose one of " + cubins() + ".");
    }
    return image;
  }

  @Override
  @SuppressWarnings("exports")
  public boolean equals(@Nullable Object other) {
    return other instanceof EmbeddedPtx ptx && text.equals(ptx.text) && cubins.equals(ptx.cubins);
  }

  @Override
  public int hashCode() {
    return text.hashCode();
  }

  @Override
  public String toString() {
    return "PTX with cubins for " + cubins().stream().map(Cubin::target).toList();
  }
}
