package dev.warpjar.runtime.context;

import dev.warpjar.model.DeviceFaultException;
import dev.warpjar.model.DeviceFeature;
import dev.warpjar.model.DriverCodes;
import dev.warpjar.model.DriverException;
import dev.warpjar.spi.Driver;
import java.lang.ref.WeakReference;
import java.util.List;

/**
 * A fatal error, as plain data. It is kept for the life of the process, and an exception would keep
 * the classes of its stack, and so an undeployed application's loader.
 */
final class Fault {
  private static final int LAUNCHES_IN_MESSAGE = 8;
  private static final int ECC_UNCORRECTABLE = 214;
  private static final int NVLINK_UNCORRECTABLE = 220;
  private static final int CONTAINED = 226;
  private static final int MPS_CLIENT_TERMINATED = 810;
  private static final int EXTERNAL_DEVICE = 911;

  private final String explanation;
  private final int code;
  private final String call;
  private final String detail;
  private final StackTraceElement[] stack;
  private final List<String> launches;
  private final String gpu;
  private final WeakReference<Driver> driver;
  private final boolean nativeDriver;

  /** All exceptions that anybody still has share one cause. */
  private WeakReference<DriverException> sharedCause;

  Fault(Context finder, DriverException cause, List<String> launches) {
    this.sharedCause = new WeakReference<>(cause);
    this.code = cause.code();
    this.call = cause.call();
    this.detail = cause.detail();
    this.stack = cause.getStackTrace();
    this.launches = List.copyOf(launches);
    this.gpu = finder.caps.name() + " (device " + finder.caps.ordinal() + ")";
    this.driver = new WeakReference<>(finder.driver);
    this.nativeDriver = finder.caps.supports(DeviceFeature.NATIVE_HANDLES);
    this.explanation = explain(finder.caps.name(), code) + list(launches);
  }

  /** The same fault, as another GPU of the process suffers it. */
  Fault(Context victim, Fault first) {
    this.sharedCause = new WeakReference<>(first.cause());
    this.code = first.code;
    this.call = first.call;
    this.detail = first.detail;
    this.stack = first.stack;
    this.launches = first.launches;
    this.gpu = first.gpu;
    this.driver = first.driver;
    this.nativeDriver = first.nativeDriver;
    this.explanation =
        "%s is unusable, since a fault on %s has ended CUDA for this whole process.\n%s"
            .formatted(victim.caps.name(), first.gpu, first.explanation);
  }

  private static String explain(String name, int code) {
    if (code == DriverCodes.DEVICE_LOST) {
      return name
          + " is lost: its backend can no longer reach it. Close each Device of it, and open"
          + " another once it is back.";
    }
    return name
        + " has faulted, and this process cannot use it again. "
        + switch (code) {
          case ECC_UNCORRECTABLE, NVLINK_UNCORRECTABLE ->
              "The hardware failed, not a kernel: check `nvidia-smi -q` and the system's Xid"
                  + " messages, then restart on a healthy GPU.";
          case CONTAINED ->
              "Look for hardware errors in the system's Xid messages, or a wrong access to a"
                  + " peer's memory, then restart.";
          case MPS_CLIENT_TERMINATED ->
              "The MPS server ended this client: see its log, then restart.";
          case EXTERNAL_DEVICE -> "A device outside CUDA failed: check that, then restart.";
          default -> "Fix the kernel (the fake backend names the line), then restart.";
        };
  }

  private static String list(List<String> launches) {
    StringBuilder text = new StringBuilder();
    launches.stream()
        .skip(Math.max(0, launches.size() - LAUNCHES_IN_MESSAGE))
        .forEach(launch -> text.append("\n  recently launched: ").append(launch));
    return text.toString();
  }

  /** A device that was only out of reach may come back. */
  boolean isForGood() {
    return code != DriverCodes.DEVICE_LOST;
  }

  /** Tells whether another GPU's error repeats this one, as CUDA does throughout a process. */
  boolean isRepeatedBy(Context other, DriverException error) {
    if (!isForGood() || error.code() != code) {
      return false;
    }
    return nativeDriver
        ? other.caps.supports(DeviceFeature.NATIVE_HANDLES)
        : other.driver.equals(driver.get()) && error.detail().equals(detail);
  }

  DeviceFaultException toException() {
    return new DeviceFaultException(explanation, cause(), launches);
  }

  private synchronized DriverException cause() {
    DriverException cause = sharedCause.get();
    if (cause == null) {
      cause = new DriverException(code, call, detail);
      cause.setStackTrace(stack);
      sharedCause = new WeakReference<>(cause);
    }
    return cause;
  }
}
