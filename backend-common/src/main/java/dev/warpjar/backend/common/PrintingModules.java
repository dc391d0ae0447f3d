package dev.warpjar.backend.common;

import java.nio.charset.StandardCharsets;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The loaded modules that may call {@code printf}.
 *
 * <p>The driver writes a kernel's output at a synchronise, not at a query that finds the work done.
 * So a backend follows such a query with a synchronise, which returns at once but adds a sixth to
 * the time of a short kernel. It does so only while there is something that could have printed.
 */
public final class PrintingModules {
  private final Set<Long> modules = ConcurrentHashMap.newKeySet();

  /** Starts with none. */
  public PrintingModules() {}

  /** Notes a module. Both PTX and cubins spell out the names of the functions that they import. */
  public void loaded(long module, byte[] image) {
    if (new String(image, StandardCharsets.ISO_8859_1).contains("vprintf")) {
      modules.add(module);
    }
  }

  /** Forgets a module. Call it before the driver unloads, which frees the handle for reuse. */
  public void unloading(long module) {
    modules.remove(module);
  }

  /** Tells whether there are any. Allocates nothing. */
  public boolean any() {
    return !modules.isEmpty();
  }
}
