package dev.warpjar.cli.run;

import dev.warpjar.Backends;
import dev.warpjar.cli.Failure;
import dev.warpjar.fake.DeviceProfile;
import dev.warpjar.fake.FakeBackend;
import dev.warpjar.ptx.PtxTier;
import dev.warpjar.spi.Backend;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.Optional;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say where a kernel runs. */
final class BackendOptions {
  // A logger forgets its level once nothing holds it.
  private static final Logger FAKES_LOG = Logger.getLogger("dev.warpjar.fake");

  @Option(
      names = "--backend",
      paramLabel = "NAME",
      description = "ffm, jcuda or fake. Default: WARPJAR_BACKEND, else the best that is usable.")
  @Nullable String name;

  @Option(
      names = "--profile",
      paramLabel = "sm_90",
      description = "Run on the fake, as a GPU of this capability.")
  @Nullable String profile;

  @Option(
      names = "--timeout",
      paramLabel = "SECONDS",
      description = "Fail a kernel that runs longer. Default: 60 on the fake, none on a GPU.")
  @Nullable Double seconds;

  @Option(
      names = "--no-checks",
      description = "Skip the fake's search for races and uninitialised reads.")
  boolean noChecks;

  @Option(
      names = "--strict",
      description = "Run on the fake, and also fail if a byte of an out: array stays unwritten.")
  boolean strict;

  Optional<Duration> timeout() {
    if (seconds == null) {
      return Optional.empty();
    }
    if (!(seconds > 0)) {
      throw Failure.badInput("--timeout is " + seconds + ". Give a number of seconds above zero.");
    }
    return Optional.of(Duration.ofNanos((long) Math.ceil(Math.min(seconds, 1e9) * 1e9)));
  }

  /**
   * Returns the chosen backend. If that is the fake, its kernels print to {@code out}, and its
   * findings are the caller's to report.
   */
  Backend backend(PrintWriter out, boolean counts) {
    if (strict && noChecks) {
      throw Failure.badInput("--strict needs the checks. Remove --no-checks.");
    }
    FAKES_LOG.setLevel(Level.SEVERE);
    FakeBackend.Builder fake =
        FakeBackend.builder()
            .checks(!noChecks)
            .strict(strict)
            .counting(counts)
            .output(text -> out.append(text).flush());
    timeout().ifPresent(fake::timeLimit);
    if (profile != null || strict || counts) {
      if (name != null && !name.equals("fake")) {
        throw Failure.badInput(
            (strict ? "--strict" : profile != null ? "--profile" : "A report")
                + " describes the fake, and --backend names "
                + name
                + ". Remove one of them.");
      }
      return fake.profile(
              profile == null ? DeviceProfile.H100 : DeviceProfile.of(PtxTier.parse(profile)))
          .build();
    }
    Backend chosen = name != null ? Backends.named(name) : Backends.preferred();
    return chosen instanceof FakeBackend ? fake.build() : chosen;
  }
}
