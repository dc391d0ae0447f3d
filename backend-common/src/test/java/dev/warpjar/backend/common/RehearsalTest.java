package dev.warpjar.backend.common;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNoException;

import org.junit.jupiter.api.Test;

class RehearsalTest {
  @Test
  void itsRequestRunsToTheEnd() {
    assertThat(Rehearsal.request()).hasSize(1);
    assertThat(Rehearsal.manifestEqualsItself()).isTrue();
  }

  @Test
  void namesOnlyClassesThatExist() {
    for (String name : Rehearsal.CLASSES) {
      assertThatNoException().isThrownBy(() -> Rehearsal.initialise(name));
    }
  }
}
