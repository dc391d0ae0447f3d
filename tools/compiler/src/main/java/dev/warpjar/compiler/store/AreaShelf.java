package dev.warpjar.compiler.store;

import dev.warpjar.ptx.manifest.AreaManifest;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Set;

/** A folder with a folder for each area: the cache, or the lock. */
public record AreaShelf(Path root) {
  private static final String INSIDE = AreaManifest.FOLDER_SUFFIX + "/";

  public Path folderOf(String area) {
    return root.resolve(area + AreaManifest.FOLDER_SUFFIX);
  }

  /** Lists the files that belong to none of these areas. */
  public List<String> strays(Collection<String> areas) {
    Set<String> known = Set.copyOf(areas);
    return Disk.list(root).stream()
        .filter(name -> !Disk.isHidden(name))
        .filter(n -> !n.contains(INSIDE) || !known.contains(n.substring(0, n.indexOf(INSIDE))))
        .toList();
  }

  /** Deletes the other areas. A file outside any area's folder is not ours, and stays. */
  public void keepOnly(Collection<String> areas) {
    strays(areas).stream().filter(n -> n.contains(INSIDE)).forEach(n -> Disk.delete(root, n));
  }
}
