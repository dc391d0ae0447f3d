package dev.warpjar.backend.jcuda;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.lang.reflect.UndeclaredThrowableException;
import java.nio.ByteBuffer;
import java.util.UUID;
import jcuda.driver.CUdevice;

/**
 * The one call that goes around JCuda. Its {@code cuDeviceGetUuid} is the first version, which
 * gives a MIG instance the UUID of its whole GPU, and not the one that nvidia-smi lists for it.
 */
record InstanceUuids(MemorySegment secondVersion) {
  @SuppressWarnings("restricted")
  UUID of(CUdevice device) {
    MethodHandle handle =
        Linker.nativeLinker().downcallHandle(FunctionDescriptor.of(JAVA_INT, JAVA_LONG, JAVA_INT));
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment uuid = arena.allocate(JAVA_LONG, 2);
      int code;
      try {
        code =
            (int) handle.invokeExact(secondVersion, uuid.address(), (int) Handles.valueOf(device));
      } catch (Throwable e) {
        throw new UndeclaredThrowableException(e);
      }
      Calls.check("cuDeviceGetUuid", code);
      ByteBuffer bytes = uuid.asByteBuffer();
      return new UUID(bytes.getLong(0), bytes.getLong(8));
    }
  }
}
