package dev.warpjar.megakernel;

import java.util.LinkedHashMap;
import java.util.UUID;

/** The part of a plan that holds for every use under one {@link PlanKey}. */
final class CachedPlan {
  private static final int MOST_CARDS = 16;

  final Layering layering;

  // Cards of one key differ in speed, and the fake shares its keys with real ones.
  private final LinkedHashMap<UUID, Experience> cards = new LinkedHashMap<>(4, 0.75f, true);

  CachedPlan(Layering layering) {
    this.layering = layering;
  }

  synchronized Experience experienceOf(UUID card) {
    Experience experience = cards.computeIfAbsent(card, _ -> new Experience());
    if (cards.size() > MOST_CARDS) {
      cards.pollFirstEntry();
    }
    return experience;
  }
}
