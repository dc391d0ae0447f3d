package dev.warpjar.compiler.store;

import dev.warpjar.compiler.toolkit.SourceRoots;
import dev.warpjar.ptx.headers.SuppliedHeaders;
import dev.warpjar.ptx.manifest.Sha256;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.zip.CRC32C;

/** The hashes of the files that areas are made from. One build hashes each file once. */
public final class Inputs {
  static final String ABSENT = "absent";
  private static final String UNSETTLED = "edited-during-the-build";

  private final SourceRoots roots;
  private final Map<String, String> hashes;
  private final Set<String> changeable;
  private final long startMillis = System.currentTimeMillis();

  public Inputs(SourceRoots roots) {
    this(roots, new ConcurrentHashMap<>(), Set.of());
  }

  private Inputs(SourceRoots roots, Map<String, String> hashes, Set<String> changeable) {
    this.roots = roots;
    this.hashes = hashes;
    this.changeable = changeable;
  }

  /** Returns these as a lock sees them: it outlives the release whose headers it was made with. */
  public Inputs forLock() {
    return new Inputs(
        roots,
        hashes,
        SuppliedHeaders.NAMES.stream().map(name -> "supplied/" + name).collect(Collectors.toSet()));
  }

  boolean mayChange(String name) {
    return changeable.contains(name);
  }

  /** Takes a portable name, or the absolute path of a file of the toolkit or the system. */
  String hash(String name) {
    return hashes.computeIfAbsent(
        name, _ -> file(name).map(file -> hash(name, file)).orElse(ABSENT));
  }

  /**
   * The toolkit's headers are megabytes that every build reads and no lock lists: a CRC will do.
   */
  private static String hash(String name, Path file) {
    if (SourceRoots.isPortable(name)) {
      return Sha256.of(Disk.readClean(file));
    }
    byte[] content = Disk.read(file);
    CRC32C crc = new CRC32C();
    crc.update(content);
    return content.length + "-" + crc.getValue();
  }

  private Optional<Path> file(String name) {
    return roots.resolve(name).filter(Files::isRegularFile);
  }

  /** Returns the hash of each file that a compilation read, and of each that would hide one. */
  public SortedMap<String, String> of(Collection<String> reportedByNvcc) {
    SortedMap<String, String> inputs = new TreeMap<>();
    for (String reported : reportedByNvcc) {
      Optional<String> portable = roots.portableName(reported);
      String name = portable.orElse(reported);
      inputs.put(name, wasJustEdited(name) ? UNSETTLED : hash(name));
      for (String place : portable.map(roots::hidingPlaces).orElse(List.of())) {
        inputs.putIfAbsent(place, hash(place));
      }
    }
    return inputs;
  }

  /** nvcc may have read the file before the edit, so its hash must not vouch for the result. */
  private boolean wasJustEdited(String name) {
    long edited = file(name).map(file -> file.toFile().lastModified()).orElse(0L);
    return edited > startMillis && edited <= System.currentTimeMillis();
  }

  String describe(String name) {
    return roots.resolve(name).map(Path::toString).orElse(name);
  }
}
