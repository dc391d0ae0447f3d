package dev.warpjar.ptx.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.warpjar.ptx.manifest.AreaManifest;
import dev.warpjar.ptx.manifest.ManifestText;

/** Any text gives a manifest that survives being written, or an error with a remedy. */
public final class ManifestTarget {
  private ManifestTarget() {}

  /** Jazzer's entry point. */
  public static void fuzzerTestOneInput(byte[] bytes) {
    AreaManifest manifest;
    try {
      manifest = ManifestText.read(new String(bytes, UTF_8));
    } catch (IllegalArgumentException e) {
      String message = String.valueOf(e.getMessage());
      if (!message.endsWith("build the area again") && !message.endsWith("upgrade Warpjar")) {
        throw new AssertionError("the error has no remedy", e);
      }
      return;
    }
    if (!ManifestText.read(ManifestText.write(manifest)).equals(manifest)) {
      throw new AssertionError("the manifest changed when it was written");
    }
  }
}
