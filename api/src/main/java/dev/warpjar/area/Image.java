package dev.warpjar.area;

import dev.warpjar.ptx.manifest.Sha256;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The bytes of a PTX file or a cubin, fetched on demand and known by their hash. */
final class Image {
  private final Supplier<byte[]> source;
  private volatile @Nullable String sha256;

  private Image(@Nullable String sha256, Supplier<byte[]> source) {
    this.sha256 = sha256;
    this.source = source;
  }

  /** Takes over an array that nobody else holds. */
  static Image owning(byte[] bytes) {
    return new Image(null, bytes::clone);
  }

  static Image stored(String sha256, Supplier<byte[]> source) {
    return new Image(sha256, source);
  }

  byte[] read() {
    return source.get();
  }

  String sha256() {
    String known = sha256;
    if (known == null) {
      known = Sha256.of(read());
      sha256 = known;
    }
    return known;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Image image && sha256().equals(image.sha256());
  }

  @Override
  public int hashCode() {
    return sha256().hashCode();
  }
}
