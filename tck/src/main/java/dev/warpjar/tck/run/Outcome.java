package dev.warpjar.tck.run;

import static org.junit.jupiter.api.Assertions.fail;
import static org.junit.jupiter.api.Assumptions.abort;

import java.io.PrintWriter;
import java.io.StringWriter;

/** What became of a rule. */
public sealed interface Outcome {
  /** The rule was kept. */
  record Passed() implements Outcome {}

  /** The rule is about something that the backend or its device lacks. */
  record Skipped(String reason) implements Outcome {}

  /** The rule was broken. */
  record Failed(Throwable cause) implements Outcome {
    /** Says what went wrong. */
    public String message() {
      return cause instanceof AssertionError
          ? String.valueOf(cause.getMessage())
          : cause.toString();
    }

    String stackTrace() {
      StringWriter text = new StringWriter();
      cause.printStackTrace(new PrintWriter(text));
      return text.toString();
    }
  }

  /** Ends a JUnit test the same way. It names the rule, which Maven's reports would leave out. */
  default void rethrow(Requirement rule) {
    switch (this) {
      case Passed() -> {}
      case Skipped(String reason) -> abort(rule + ": " + reason);
      case Failed failed -> fail(rule + ": " + failed.message(), failed.cause());
    }
  }
}
