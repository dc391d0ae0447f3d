package dev.warpjar.megakernel;

import java.util.LinkedHashMap;
import java.util.UUID;
import java.util.function.Supplier;

/** The part of a plan that holds for every use under one {@link PlanKey}. */
final class CachedPlan {
  private static final int MOST_CARDS = 16;

  final Layering layering;

  // Cards of one key differ in speed, and the fake shares its keys with real ones.
  private final LinkedHashMap<UUID, Experience> cards = new LinkedHashMap<>(4, 0.75f, true);

  CachedPlan(Layering layering) {
    this.layering = layering;
  }

  synchronized Experience experienceOf(UUID card, Supplier<Experience> first) {
    Experience experience = cards.computeIfAbsent(card, _ -> first.get());
    if (cards.size() > MOST_CARDS) {
      cards.pollFirstEntry();
    }
    return experience;
  }
}
