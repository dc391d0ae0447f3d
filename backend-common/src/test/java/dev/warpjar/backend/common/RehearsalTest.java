package dev.warpjar.backend.common;

import static org.assertj.core.api.Assertions.assertThatNoException;

import org.junit.jupiter.api.Test;

class RehearsalTest {
  @Test
  void namesOnlyClassesThatExist() {
    for (String name : Rehearsal.CLASSES) {
      assertThatNoException().isThrownBy(() -> Rehearsal.initialise(name));
    }
  }
}
