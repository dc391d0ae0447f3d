package dev.warpjar.runtime;

import java.util.function.Supplier;

/** Warpjar's one logger, looked up on use because starting the logging system is slow. */
public final class Log {
  private Log() {}

  private static final class Holder {
    static final System.Logger LOGGER = System.getLogger("dev.warpjar");
  }

  public static void warn(String message) {
    Holder.LOGGER.log(System.Logger.Level.WARNING, message);
  }

  static void debug(Supplier<String> message) {
    Holder.LOGGER.log(System.Logger.Level.DEBUG, message);
  }

  /** Runs a callback whose failure must not stop the clean-up around it. */
  static void runUsersCode(String what, Runnable callback) {
    try {
      callback.run();
    } catch (RuntimeException e) {
      Holder.LOGGER.log(System.Logger.Level.WARNING, what + " failed.", e);
    }
  }
}
