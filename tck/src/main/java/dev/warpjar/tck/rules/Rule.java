package dev.warpjar.tck.rules;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Marks the test of a rule in {@code docs/specification.md}. A method that takes a {@code
 * DriverBench} tests the backend, and one that takes an {@code ApiBench} tests the api on it.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface Rule {
  /** The rule's number, such as "8.1". */
  String id();

  /** The rule's heading. */
  String title();

  /** Whether the test faults the device, and so needs a process of its own. */
  boolean poisons() default false;
}
