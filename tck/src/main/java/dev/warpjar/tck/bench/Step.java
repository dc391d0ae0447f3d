package dev.warpjar.tck.bench;

import java.util.List;

/** A part of a rule that tests one SPI method. */
public record Step(String call, Runnable test) implements Way {
  /** Runs each step, and fails with all that failed. */
  public static void runAll(List<Step> steps) {
    Way.tryEach(steps, step -> step.test.run());
  }

  @Override
  public List<String> calls() {
    return List.of(call);
  }

  @Override
  public String how() {
    return "";
  }
}
