package dev.warpjar.area;

import dev.warpjar.model.WarpjarException;
import dev.warpjar.ptx.PtxTier;
import java.util.Optional;

/**
 * Exactly what a device loads. Two requests are equal when their area, tier, artifact and hash are,
 * and equal requests share one module on a device.
 *
 * @param <K> the area's type
 */
public sealed interface ModuleRequest<K extends KernelArea> permits ImageRequest {
  /** The form in which code reaches the driver. Later releases may add constants. */
  enum Artifact {
    /** Machine code, which loads at once. */
    CUBIN,
    /** Text, which the driver compiles first. */
    PTX
  }

  /** Asks for a variant's PTX. */
  static <K extends KernelArea> ModuleRequest<K> ofPtx(K area, AreaPtx.Variant variant) {
    return new ImageRequest<>(area, variant.tier(), Optional.empty(), variant.ptx().textImage());
  }

  /**
   * Asks for one of a variant's cubins.
   *
   * @throws IllegalArgumentException if the variant lacks it
   */
  static <K extends KernelArea> ModuleRequest<K> ofCubin(
      K area, AreaPtx.Variant variant, EmbeddedPtx.Cubin cubin) {
    return new ImageRequest<>(area, variant.tier(), Optional.of(cubin), variant.ptx().image(cubin));
  }

  /** Returns the area. */
  K area();

  /** Returns the variant's tier. A cubin's own target may be later. */
  PtxTier tier();

  /** Tells whether a cubin or PTX is loaded. */
  Artifact artifact();

  /** Describes the cubin, if the artifact is one. */
  Optional<EmbeddedPtx.Cubin> cubin();

  /** Returns the artifact's SHA-256 in lower-case hexadecimal. */
  String sha256();

  /**
   * Reads the artifact.
   *
   * @throws WarpjarException if its file is missing or altered
   */
  byte[] read();
}
