package dev.warpjar;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.logging.Handler;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import java.util.logging.Logger;

/**
 * An open device with one kernel. Closing it asserts that the driver was used well and is empty.
 */
final class Fixture<D extends ManualDriver> implements AutoCloseable {
  static final String PTX =
      """
      .version 8.0
      .target sm_75
      .address_size 64
      .visible .entry store(.param .u64 target, .param .u32 value) { ret; }
      """;
  static final Launch ONE = Launch.of(1, 1);

  final D driver;
  final Device gpu;
  final KernelModule module;
  final Kernel store;

  Fixture(D driver) {
    this(driver, DeviceOptions.DEFAULT);
  }

  Fixture(D driver, DeviceOptions options) {
    this.driver = driver;
    this.gpu = Device.open(ManualDriver.backendOf(driver), options);
    this.module = gpu.loadPtx(PTX);
    this.store = module.kernel("store");
  }

  /** Returns what Warpjar logs during an action, at any level. */
  static List<String> logOf(Runnable action) {
    List<String> messages = new CopyOnWriteArrayList<>();
    Handler handler =
        new Handler() {
          @Override
          public void publish(LogRecord entry) {
            messages.add(entry.getMessage());
          }

          @Override
          public void flush() {}

          @Override
          public void close() {}
        };
    Logger logger = Logger.getLogger("dev.warpjar");
    logger.setLevel(Level.ALL);
    logger.setUseParentHandlers(false);
    logger.addHandler(handler);
    try {
      action.run();
    } finally {
      logger.removeHandler(handler);
    }
    return messages;
  }

  @Override
  public void close() {
    driver.holdKernels(false);
    gpu.close();
    assertThat(driver.violations).isEmpty();
    assertThat(driver.liveObjects()).isZero();
  }
}
