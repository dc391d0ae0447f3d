package dev.warpjar.integration.binding;

import dev.warpjar.Device;
import dev.warpjar.Launch;
import org.junit.jupiter.api.AfterEach;

/** Runs generated code on the fake, or on the backend that WARPJAR_BACKEND names. */
abstract class OnDevice {
  static final Launch ONE = Launch.of(1, 1);

  final Device gpu = Device.open();

  @AfterEach
  final void closeDevice() {
    gpu.close();
  }
}
