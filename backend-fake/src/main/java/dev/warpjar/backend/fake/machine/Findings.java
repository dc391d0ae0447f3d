package dev.warpjar.backend.fake.machine;

import dev.warpjar.fake.Finding;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/** What one backend has found. */
public final class Findings {
  private static final int MAX_REPORTED = 1000;

  private final List<Finding> found = new ArrayList<>();
  private final Set<Key> seen = ConcurrentHashMap.newKeySet();

  private record Key(Finding.Kind kind, String kernel, Object place) {}

  /** Keeps and logs the first bug of a kind at a place. The kernel runs on. */
  public void report(Finding.Kind kind, String kernel, Object place, Supplier<String> message) {
    if (seen.size() < MAX_REPORTED && seen.add(new Key(kind, kernel, place))) {
      Finding finding = new Finding(kind, kernel, message.get());
      add(finding);
      System.getLogger("dev.warpjar.fake").log(System.Logger.Level.WARNING, finding::message);
    }
  }

  /** Logs what is no bug of a kernel, but may keep it from working on a GPU. */
  public static void warnOfLimit(String message) {
    System.getLogger("dev.warpjar.fake.limits").log(System.Logger.Level.WARNING, () -> message);
  }

  /** Keeps a finding that an exception tells of too. */
  public synchronized void add(Finding finding) {
    found.add(finding);
  }

  public synchronized List<Finding> list() {
    return List.copyOf(found);
  }
}
