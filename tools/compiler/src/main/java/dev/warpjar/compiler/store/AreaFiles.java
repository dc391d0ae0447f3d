package dev.warpjar.compiler.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.warpjar.compiler.signature.AreaInterface;
import dev.warpjar.compiler.signature.Layout;
import dev.warpjar.ptx.manifest.AreaManifest;
import dev.warpjar.ptx.manifest.Fingerprints;
import dev.warpjar.ptx.manifest.ManifestText;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;

/** A compiled area, as the files that the cache, the lock and the jar hold. Immutable. */
public final class AreaFiles {
  private static final String SIGNATURES = "signatures.txt";

  private final SortedMap<String, byte[]> files;

  AreaFiles(Map<String, byte[]> files) {
    this.files = Collections.unmodifiableSortedMap(new TreeMap<>(files));
  }

  /** Starts an area from the PTX files that its manifest names. */
  public static AreaFiles of(
      AreaManifest manifest, AreaInterface signatures, Map<String, byte[]> ptx) {
    return new AreaFiles(Map.of(SIGNATURES, SignatureWriter.write(signatures))).with(manifest, ptx);
  }

  /** Returns a copy with more files, and the manifest that names them. */
  public AreaFiles with(AreaManifest manifest, Map<String, byte[]> more) {
    Map<String, byte[]> all = new TreeMap<>(files);
    all.putAll(more);
    all.put(AreaManifest.FILE_NAME, ManifestText.write(manifest).getBytes(UTF_8));
    return new AreaFiles(all);
  }

  public AreaFiles withSignaturesOf(AreaFiles other) {
    Map<String, byte[]> all = new TreeMap<>(files);
    all.put(SIGNATURES, other.content(SIGNATURES));
    return new AreaFiles(all);
  }

  public AreaManifest manifest() {
    return ManifestText.read(new String(content(AreaManifest.FILE_NAME), UTF_8));
  }

  public AreaInterface signatures() {
    return new SignatureReader(content(SIGNATURES)).read();
  }

  /** Adds a problem if a later release has written the signatures or the manifest. */
  void checkVersions(Path folder, List<String> problems) {
    try {
      int _ = Format.SIGNATURES.versionOf(content(SIGNATURES));
      var _ = manifest();
    } catch (IllegalArgumentException e) {
      problems.add("unreadable: " + folder + " (" + e.getMessage() + ")");
    }
  }

  public boolean hasCubins() {
    return files.keySet().stream().anyMatch(AreaFiles::isCubin);
  }

  static boolean isCubin(String name) {
    return name.endsWith(".cubin");
  }

  public byte[] content(String name) {
    return Objects.requireNonNull(files.get(name), name);
  }

  SortedMap<String, byte[]> all() {
    return files;
  }

  /** Returns the files that go into the jar. The signatures have become Java by then. */
  SortedMap<String, byte[]> shipped() {
    SortedMap<String, byte[]> shipped = new TreeMap<>(files);
    shipped.remove(SIGNATURES);
    shipped.put(
        Fingerprints.FILE_NAME,
        Fingerprints.write(Layout.fingerprintsOf(signatures())).getBytes(UTF_8));
    return shipped;
  }
}
