package dev.warpjar.junit;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.TestTemplate;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/**
 * Marks a test that takes a {@code Device}. It runs once for each usable backend, and for each tier
 * that its areas embed and that backend's device can run. {@code -Dwarpjar.backend} or {@code
 * WARPJAR_BACKEND} narrows that to one backend.
 *
 * <p>Each run has a device of its own, which {@code @BeforeEach} and {@code @AfterEach} methods may
 * take too. A run fails if it leaves an array, buffer, pool, stream, event or graph open, if its
 * queued work faults, or if the fake finds a race or another error in it. It is skipped if it needs
 * something that the fake lacks.
 *
 * <p>With one of JUnit's sources of arguments, such as {@code @ValueSource}, all that is repeated
 * for each set of arguments. They go to the parameters that are no {@code Device}, in order.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.METHOD, ElementType.ANNOTATION_TYPE})
@TestTemplate
@Execution(ExecutionMode.SAME_THREAD)
@ExtendWith(KernelTestExtension.class)
@SuppressWarnings("exports") // Only JUnit touches the extension.
public @interface KernelTest {
  /**
   * The names of the backends to run on, where usable. By default, all that are found. A name that
   * is not on the path fails the test.
   */
  String[] backends() default {};

  /**
   * The GPUs that the fake imitates in turn, each by the name of a constant of {@code
   * DeviceProfile}, such as {@code "T4"}, or by a capability, such as {@code "sm_86"}. By default,
   * an H100.
   */
  String[] profiles() default {};

  /** The seeds of the random schedules that the fake runs in turn. By default, its fastest. */
  long[] seeds() default {};

  /**
   * Whether the fake also fails an access that leaves the slice which was passed, and a copy of
   * unwritten elements to the host.
   */
  boolean strict() default false;

  /** Whether the fake counts, for {@link dev.warpjar.fake.FakeBackend#counts}. */
  boolean counting() default false;
}
