package dev.warpjar.backend.fake.check.race;

import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.BiConsumer;
import java.util.function.Supplier;

/**
 * The plain reads that race with atomics. Such a read is sound if it is only a guess which an
 * atomic then checks, as before a loop of {@code atomicCAS}. That is known only once the launch has
 * ended.
 */
final class Guesses {
  private final Map<Integer, String> suspects = new ConcurrentSkipListMap<>();
  private final Set<Integer> excused = ConcurrentHashMap.newKeySet();

  void suspect(int position, Supplier<String> message) {
    if (!excused.contains(position)) {
      suspects.computeIfAbsent(position, _ -> message.get());
    }
  }

  void excuse(int position) {
    excused.add(position);
  }

  void forEachRace(BiConsumer<Integer, String> report) {
    suspects.keySet().removeAll(excused);
    suspects.forEach(report);
  }
}
