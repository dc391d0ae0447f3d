package dev.warpjar.spi;

/** What {@link Backend#probe} found. */
public sealed interface Probe {
  /** An initialised driver with at least one device. */
  record Ready(Driver driver) implements Probe {}

  /** Why there is no driver, and what a user can do about it. Each is one clause. */
  record Missing(String reason, String remedy) implements Probe {}
}
