package dev.warpjar.area;

import dev.warpjar.ptx.PtxTier;
import dev.warpjar.ptx.manifest.AreaUsage;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The one kind of {@link ModuleRequest}. */
record ImageRequest<K extends KernelArea>(
    K area, PtxTier tier, Optional<EmbeddedPtx.Cubin> cubin, Image image)
    implements ModuleRequest<K>, AreaUsage.Source {
  @Override
  public AreaUsage usage() {
    return area instanceof StoredArea stored ? stored.usage() : AreaUsage.NONE;
  }

  @Override
  public Artifact artifact() {
    return cubin.isPresent() ? Artifact.CUBIN : Artifact.PTX;
  }

  @Override
  public String sha256() {
    return image.sha256();
  }

  @Override
  public byte[] read() {
    return image.read();
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof ImageRequest<?> request
        && area.equals(request.area)
        && tier.equals(request.tier)
        && artifact() == request.artifact()
        && image.equals(request.image);
  }

  @Override
  public int hashCode() {
    return Objects.hash(area.name(), image);
  }

  @Override
  public String toString() {
    String artifact = cubin.map(code -> code.target() + " cubin").orElse("PTX");
    return area.name() + " (tier " + tier + ", " + artifact + ")";
  }
}
