package dev.warpjar.tck.bench;

import dev.warpjar.model.DriverCodes;
import dev.warpjar.model.DriverException;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.opentest4j.TestAbortedException;

/** One of several ways in which a rule is tried. A failure names the way. */
public interface Way {
  /** Returns the SPI methods that this way tests. */
  List<String> calls();

  /** Tells this way from others with the same calls, or is empty. */
  String how();

  /** Tries each way, and fails with all that failed. */
  static <W extends Way> void tryEach(List<W> ways, Consumer<W> test) {
    Map<Way, Throwable> failures = new LinkedHashMap<>();
    for (W way : ways) {
      long start = System.nanoTime();
      try {
        test.accept(way);
      } catch (TestAbortedException skip) {
        if (failures.isEmpty()) {
          throw skip;
        }
      } catch (RuntimeException | AssertionError e) {
        failures.put(way, e);
        // After a fault the others would say nothing new, and after a hang they would take as long.
        if (isFault(e) || System.nanoTime() - start > Duration.ofSeconds(1).toNanos()) {
          break;
        }
      }
    }
    if (!failures.isEmpty()) {
      throw new Failures(failures);
    }
  }

  private static boolean isFault(Throwable failure) {
    return Stream.iterate(failure, Objects::nonNull, Throwable::getCause)
        .anyMatch(each -> each instanceof DriverException e && DriverCodes.isFatal(e.code()));
  }

  /** The ways that failed. Its cause is the first one's. */
  final class Failures extends AssertionError {
    private static final long serialVersionUID = 1;

    private final transient Map<Way, Throwable> causes;

    private Failures(Map<Way, Throwable> causes) {
      super(causes.values().toString(), causes.values().iterator().next());
      this.causes = causes;
    }

    Map<Way, Throwable> causes() {
      return causes;
    }
  }
}
