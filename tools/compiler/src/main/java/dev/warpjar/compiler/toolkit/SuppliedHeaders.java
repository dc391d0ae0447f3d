package dev.warpjar.compiler.toolkit;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;

/**
 * The headers that every source may include. They are resources, in {@code include} beside this.
 */
public final class SuppliedHeaders {
  private static final List<String> NAMES = List.of("warpjar/grid.cuh", "warpjar/megakernel.cuh");

  /**
   * The hashes of earlier releases' headers, whose compiled kernels still give the same results.
   */
  private static final Set<Map.Entry<String, String>> RELEASED =
      Set.of(
          Map.entry(
              "supplied/warpjar/megakernel.cuh",
              "06ee2046d7b025db3fb4e74c30920e4c4a6b9d2188f663f344c4cc7b403c2ae7"));

  private SuppliedHeaders() {}

  /** Tells whether a stamp's input is an earlier form of a header, which leaves a lock valid. */
  public static boolean isStillServed(String input, String hash) {
    return RELEASED.contains(Map.entry(input, hash));
  }

  /** Returns each header by the name that {@code #include} gives. */
  public static Map<String, byte[]> all() {
    Map<String, byte[]> headers = new TreeMap<>();
    for (String name : NAMES) {
      try (InputStream in = SuppliedHeaders.class.getResourceAsStream("include/" + name)) {
        headers.put(name, Objects.requireNonNull(in, name).readAllBytes());
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    return headers;
  }
}
