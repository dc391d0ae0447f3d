package dev.warpjar.junit;

import dev.warpjar.fake.FakeBackend;
import dev.warpjar.fake.Finding;
import dev.warpjar.model.DeviceCaps;
import dev.warpjar.model.DeviceFaultException;
import dev.warpjar.model.DriverCodes;
import dev.warpjar.model.DriverException;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** Tells a test that the fake cannot run from one that fails. */
final class Lacks {
  private static final int MOST_CAUSES = 32;

  private Lacks() {}

  /** Returns what the fake lacks, if that is why something was thrown. */
  static Optional<String> behind(Throwable thrown, FakeBackend fake, DeviceCaps caps) {
    return Stream.iterate(thrown, Objects::nonNull, Throwable::getCause)
        .limit(MOST_CAUSES)
        .flatMap(cause -> lackOf(cause, fake, caps))
        .findFirst();
  }

  private static Stream<String> lackOf(Throwable cause, FakeBackend fake, DeviceCaps caps) {
    return switch (cause) {
      case DeviceFaultException _ ->
          fake.findings().stream()
              .filter(finding -> finding.kind() == Finding.Kind.UNSUPPORTED)
              .map(Finding::message);
      case DriverException refusal when refusal.code() == DriverCodes.NOT_SUPPORTED ->
          Stream.of(refusal.detail());
      case UnsupportedOperationException _ ->
          Stream.ofNullable(cause.getMessage())
              .filter(text -> text.startsWith(caps.name() + " lacks "));
      default -> Stream.empty();
    };
  }
}
