package dev.warpjar.tck.bench;

import dev.warpjar.ptx.CudaVersion;
import dev.warpjar.spi.DeviceAttribute;
import java.util.UUID;

/** NVIDIA's driver, asked behind the backend's back as another library in the process would. */
public interface Witness {
  /** Returns the calling thread's current context, or 0 for none. */
  long currentContext();

  /** Makes a context current, or none for 0. */
  void setCurrentContext(long context);

  /** Returns a device's primary context. */
  long primaryContext(int ordinal);

  /** Tells whether anybody holds a device's primary context. */
  boolean isPrimaryHeld(int ordinal);

  /** Runs a task while a context of its own, on the first device, is current. */
  void inForeignContext(Runnable task);

  CudaVersion version();

  int deviceCount();

  String deviceName(int ordinal);

  UUID deviceUuid(int ordinal);

  long deviceMemoryBytes(int ordinal);

  int deviceAttribute(int ordinal, DeviceAttribute attribute);

  int greatestPriority(long context);

  int priorityOf(long context, long stream);
}
