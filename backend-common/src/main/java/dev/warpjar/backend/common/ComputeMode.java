package dev.warpjar.backend.common;

import dev.warpjar.model.DriverCodes;
import dev.warpjar.model.DriverException;
import java.util.function.IntSupplier;

/** Explains a context that the driver refuses, with only a general code, for a GPU's mode. */
public final class ComputeMode {
  /** {@code CU_DEVICE_ATTRIBUTE_COMPUTE_MODE}. */
  public static final int ATTRIBUTE = 20;

  /** {@code CU_COMPUTEMODE_PROHIBITED}. */
  public static final int PROHIBITED = 2;

  /** {@code CU_COMPUTEMODE_EXCLUSIVE_PROCESS}. */
  public static final int EXCLUSIVE_PROCESS = 3;

  private static final String LIFT = "have root run nvidia-smi --compute-mode=DEFAULT.";

  private ComputeMode() {}

  /** Returns the refusal, with the mode as its detail if that can be the cause. */
  public static DriverException explain(DriverException refusal, IntSupplier mode) {
    if (refusal.code() == DriverCodes.OUT_OF_MEMORY || DriverCodes.isFatal(refusal.code())) {
      return refusal;
    }
    String detail;
    try {
      detail = describe(mode.getAsInt());
    } catch (DriverException unreadable) {
      refusal.addSuppressed(unreadable);
      return refusal;
    }
    return detail.isEmpty() ? refusal : new DriverException(refusal.code(), refusal.call(), detail);
  }

  private static String describe(int mode) {
    return switch (mode) {
      case PROHIBITED ->
          "the GPU's compute mode is prohibited, so no process may use it. Choose another GPU, or "
              + LIFT;
      case EXCLUSIVE_PROCESS ->
          "the GPU's compute mode is exclusive, so only one process may use it. End the one that"
              + " nvidia-smi lists, choose another GPU, or "
              + LIFT;
      default -> "";
    };
  }
}
