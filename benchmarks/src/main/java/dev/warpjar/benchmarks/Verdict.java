package dev.warpjar.benchmarks;

/**
 * A target, and how a run did against it.
 *
 * @param detail what was measured, or why nothing was
 */
public record Verdict(String target, Result result, String detail) {
  /** A target is not judged when a contender that it names did not run. */
  public enum Result {
    MET("met"),
    MISSED("MISSED"),
    NOT_JUDGED("not judged");

    final String word;

    Result(String word) {
      this.word = word;
    }
  }

  public static Verdict of(String target, boolean met, String measured) {
    return new Verdict(target, met ? Result.MET : Result.MISSED, measured);
  }

  /** Returns the result and its detail, such as {@code met: 0.950}. */
  public String outcome() {
    return result.word + ": " + detail;
  }
}
