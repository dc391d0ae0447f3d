package dev.warpjar.runtime.context;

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

  public static void debug(Supplier<String> message) {
    Holder.LOGGER.log(System.Logger.Level.DEBUG, message);
  }

  public static void warn(String message, Throwable cause) {
    Holder.LOGGER.log(System.Logger.Level.WARNING, message, cause);
  }
}
