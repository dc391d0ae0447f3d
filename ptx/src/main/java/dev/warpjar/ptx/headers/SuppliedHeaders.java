package dev.warpjar.ptx.headers;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;

/**
 * The headers that every source may include. Kernels that were compiled with an earlier release of
 * them must keep working, since locks and jars outlive a release.
 */
public final class SuppliedHeaders {
  /** The names that {@code #include} gives. */
  public static final List<String> NAMES = List.of("warpjar/grid.cuh", "warpjar/megakernel.cuh");

  private SuppliedHeaders() {}

  /** Returns each header by the name that {@code #include} gives. */
  public static Map<String, byte[]> all() {
    Map<String, byte[]> headers = new TreeMap<>();
    for (String name : NAMES) {
      try (InputStream in = SuppliedHeaders.class.getResourceAsStream(name)) {
        headers.put(name, Objects.requireNonNull(in, name).readAllBytes());
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    return headers;
  }
}
