package dev.warpjar.area;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.warpjar.model.WarpjarException;
import dev.warpjar.ptx.KernelSignature;
import dev.warpjar.ptx.manifest.AreaManifest;
import dev.warpjar.ptx.manifest.AreaUsage;
import dev.warpjar.ptx.manifest.Fingerprints;
import dev.warpjar.ptx.manifest.ManifestText;
import dev.warpjar.ptx.manifest.Sha256;
import java.io.IOException;
import java.io.InputStream;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * An area that the build stored: a manifest, PTX and cubins in one folder. Each file is read when
 * it is first needed and checked against the manifest. A missing or altered one is a {@link
 * WarpjarException}. Generated areas extend this, and programs have no need of it.
 */
public abstract class StoredArea implements KernelArea {
  private static final int MAX_FILE_BYTES = 1 << 30;

  private final String name;
  private final List<String> fingerprints;
  private volatile @Nullable Contents contents;

  private record Contents(AreaPtx ptx, List<KernelSignature> kernels) {}

  /** Reads nothing yet. */
  protected StoredArea(String name) {
    this(name, List.of());
  }

  /** As above, for a generated class, whose files must have the fingerprints in these lines. */
  protected StoredArea(String name, List<String> fingerprints) {
    this.fingerprints = fingerprints;
    this.name = name;
  }

  /** Opens a file of the area's folder, or returns null if there is none. */
  @SuppressWarnings("exports")
  protected abstract @Nullable InputStream open(String file) throws IOException;

  @Override
  public final String name() {
    return name;
  }

  @Override
  public final AreaPtx ptx() {
    return contents().ptx();
  }

  @Override
  public final List<KernelSignature> kernels() {
    return contents().kernels();
  }

  @Override
  public String toString() {
    return name;
  }

  /** Reads what ptxas said of the cubins. An area without any has no such file. */
  AreaUsage usage() {
    try (InputStream in = open(AreaUsage.FILE_NAME)) {
      return in == null ? AreaUsage.NONE : AreaUsage.read(in.readNBytes(ManifestText.MAX_LENGTH));
    } catch (IOException | IllegalArgumentException e) {
      throw new WarpjarException(
          "Cannot read %s of area %s: %s. Build it again."
              .formatted(AreaUsage.FILE_NAME, name, e.getMessage()),
          e);
    }
  }

  private Contents contents() {
    Contents known = contents;
    if (known == null) {
      known = readContents();
      contents = known; // Threads that race here read equal values.
    }
    return known;
  }

  private Contents readContents() {
    AreaManifest manifest;
    try {
      byte[] text = read(AreaManifest.FILE_NAME, ManifestText.MAX_LENGTH);
      manifest = ManifestText.read(new String(text, UTF_8));
      if (!fingerprints.isEmpty()) {
        Fingerprints.check(
            new String(read(Fingerprints.FILE_NAME, ManifestText.MAX_LENGTH), UTF_8), fingerprints);
      }
    } catch (IllegalArgumentException e) {
      throw new WarpjarException("Cannot read area " + name + ": " + e.getMessage(), e);
    }
    AreaPtx ptx = AreaPtx.EMPTY;
    for (AreaManifest.Variant variant : manifest.variants()) {
      Map<EmbeddedPtx.Cubin, Image> cubins = new HashMap<>();
      for (AreaManifest.Cubin cubin : variant.cubins()) {
        cubins.put(
            new EmbeddedPtx.Cubin(cubin.target(), cubin.toolkit()),
            image(variant.fileName(cubin), cubin.sha256()));
      }
      Image text = image(variant.ptxFileName(), variant.sha256());
      ptx = ptx.with(variant.tier(), new EmbeddedPtx(text, variant.isa(), cubins));
    }
    return new Contents(ptx, manifest.kernels());
  }

  private Image image(String file, String sha256) {
    return Image.stored(
        sha256,
        () -> {
          byte[] bytes = read(file, MAX_FILE_BYTES);
          if (!Sha256.of(bytes).equals(sha256)) {
            throw problem(
                file,
                "differs from its manifest: build it again, and keep resource filtering and"
                    + " line-end conversion away from it");
          }
          return bytes;
        });
  }

  private byte[] read(String file, int maxBytes) {
    try (InputStream in = open(file)) {
      if (in == null) {
        throw problem(
            file,
            "is missing: build it again, and keep the *"
                + AreaManifest.FOLDER_SUFFIX
                + " folder beside its class when you repackage the jar");
      }
      byte[] bytes = in.readNBytes(maxBytes + 1);
      if (bytes.length > maxBytes) {
        throw problem(file, "has more than " + maxBytes + " bytes: split the area");
      }
      return bytes;
    } catch (IOException e) {
      throw new WarpjarException(
          "Cannot read " + file + " of area " + name + ": " + e + ". Check its jar.", e);
    }
  }

  private WarpjarException problem(String file, String problem) {
    return new WarpjarException("File " + file + " of area " + name + " " + problem + ".");
  }
}
