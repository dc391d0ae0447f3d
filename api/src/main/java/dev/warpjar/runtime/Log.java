package dev.warpjar.runtime;

/** Warpjar's one logger, looked up on use because starting the logging system is slow. */
public final class Log {
  private Log() {}

  public static void warn(String message) {
    System.getLogger("dev.warpjar").log(System.Logger.Level.WARNING, message);
  }
}
