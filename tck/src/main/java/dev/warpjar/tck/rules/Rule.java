package dev.warpjar.tck.rules;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Marks the test of a rule in {@code docs/specification.md}. A method that takes a {@code
 * DriverBench} tests the backend, and one that takes an {@code ApiBench} tests the api on it. One
 * that takes a {@code Subject} tests the backend while the kit holds nothing of it.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface Rule {
  /** The rule's number, such as "8.1". */
  String id();

  /** The rule's heading. */
  String title();

  /**
   * The SPI methods that a backend rule tests, with spaces between them. A failure names them,
   * unless it is that of a {@code Way}, which names its own.
   */
  String calls() default "";

  /** Whether the test is too costly to repeat on the last device. */
  boolean firstDeviceOnly() default false;

  /** Whether the test needs a process of its own, as one that faults the device does. */
  boolean isolated() default false;
}
