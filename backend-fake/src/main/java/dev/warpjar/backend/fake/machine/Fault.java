package dev.warpjar.backend.fake.machine;

import dev.warpjar.fake.Finding;
import dev.warpjar.fake.Finding.Kind;
import dev.warpjar.model.DriverCodes;

/** A bug that stops the device. */
public final class Fault extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final Kind kind;
  private final String kernel;
  private int code;

  public Fault(Kind kind, String kernel, String message) {
    super(message, null, false, false);
    this.kind = kind;
    this.kernel = kernel;
    this.code =
        switch (kind) {
          case OUT_OF_BOUNDS, USE_AFTER_FREE -> DriverCodes.ILLEGAL_ADDRESS;
          case MISALIGNED -> DriverCodes.MISALIGNED_ADDRESS;
          case DEADLOCK, TIME_LIMIT -> DriverCodes.LAUNCH_TIMEOUT;
          case STACK_OVERFLOW -> DriverCodes.HARDWARE_STACK_ERROR;
          case ILLEGAL_INSTRUCTION, UNSUPPORTED -> DriverCodes.ILLEGAL_INSTRUCTION;
          default -> DriverCodes.LAUNCH_FAILED;
        };
  }

  /** Replaces the driver's code that is usual for this kind. */
  public Fault withCode(int code) {
    this.code = code;
    return this;
  }

  public int code() {
    return code;
  }

  public Finding finding() {
    return new Finding(kind, kernel, String.valueOf(getMessage()));
  }
}
