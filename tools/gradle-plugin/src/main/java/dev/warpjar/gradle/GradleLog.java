package dev.warpjar.gradle;

import dev.warpjar.compiler.model.BuildLog;
import org.gradle.api.logging.Logger;

record GradleLog(Logger logger) implements BuildLog {
  @Override
  public void info(String message) {
    logger.lifecycle(message);
  }

  @Override
  public void warn(String message) {
    logger.warn("warning: " + message);
  }
}
