package dev.warpjar.tck;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.warpjar.Backends;
import dev.warpjar.spi.Backend;
import dev.warpjar.tck.run.Certification;
import dev.warpjar.tck.run.ChildJvm;
import dev.warpjar.tck.run.Requirement;
import java.io.IOException;
import java.net.URI;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/**
 * The specification as a test for each rule. A backend's author extends this in a top-level class
 * that has a constructor without parameters.
 *
 * <p>A rule about a feature that the backend lacks is skipped if the backend's resource {@code
 * META-INF/warpjar/NAME.skips} lists it or it came after release 0.1.0, and fails otherwise. A rule
 * that faults the device runs in a child JVM, which creates the subclass anew and inherits the
 * system properties that begin with {@code warpjar.}.
 */
public abstract class BackendTck {
  /** Does nothing yet. */
  protected BackendTck() {}

  /** Returns the name of the backend to certify. The run fails if it finds itself on another. */
  protected abstract String backendName();

  /** Returns the backend. By default it is the service of that name. */
  protected Backend backend() {
    return Backends.named(backendName());
  }

  /** Returns the tests, each named after its rule. JUnit calls this. */
  @TestFactory
  public final Stream<DynamicTest> specification() {
    Backend backend = backend();
    assertEquals(backendName(), backend.name(), "the backend that this run is on");
    Certification run =
        Certification.start(backend, new ChildJvm(Subclass.class, getClass().getName(), this));
    return Requirement.all().stream()
        .map(
            rule ->
                // With this method as its source, Surefire would report a test by its index.
                DynamicTest.dynamicTest(
                    rule.toString(),
                    URI.create("warpjar-rule:" + rule.id()),
                    () -> run.check(rule).rethrow(rule)))
        .onClose(run::close);
  }

  /** The child JVM's entry, which gets its backend from the subclass that it is told of. */
  static final class Subclass {
    private Subclass() {}

    static void main(String[] arguments) throws ReflectiveOperationException, IOException {
      var constructor =
          Class.forName(arguments[0]).asSubclass(BackendTck.class).getDeclaredConstructor();
      constructor.setAccessible(true);
      ChildJvm.serve(constructor.newInstance().backend(), arguments);
    }
  }
}
