package dev.warpjar.backend.jcuda;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.warpjar.backend.common.CudaConstants;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.lang.reflect.UndeclaredThrowableException;
import java.nio.ByteBuffer;
import java.util.UUID;
import jcuda.driver.CUdevice;

/** The calls that JCuda lacks, made around it. A function never sees a surplus argument. */
final class DirectCalls {
  @SuppressWarnings("restricted")
  private final MethodHandle threeWords =
      Linker.nativeLinker()
          .downcallHandle(FunctionDescriptor.of(JAVA_INT, JAVA_LONG, JAVA_LONG, JAVA_LONG));

  private final SymbolLookup symbols;

  DirectCalls(SymbolLookup symbols) {
    this.symbols = symbols;
    // Gets the handle's recompilation done now, while no context is pushed.
    MemorySegment getVersion = symbols.findOrThrow("cuDriverGetVersion");
    try (Arena arena = Arena.ofConfined()) {
      long version = arena.allocate(JAVA_INT).address();
      for (int i = 0; i < CudaConstants.CALLS_TO_SETTLE_A_HANDLE; i++) {
        invoke(getVersion, version, 0, 0);
      }
    }
  }

  /** JCuda has only the first version, which gives a MIG instance the UUID of its whole GPU. */
  UUID uuidOf(CUdevice device) {
    MemorySegment function = symbols.findOrThrow("cuDeviceGetUuid_v2");
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment uuid = arena.allocate(JAVA_LONG, 2);
      Calls.check("cuDeviceGetUuid", invoke(function, uuid.address(), Handles.valueOf(device), 0));
      ByteBuffer bytes = uuid.asByteBuffer();
      return new UUID(bytes.getLong(0), bytes.getLong(8));
    }
  }

  void setPoolAttribute(long context, long pool, int attribute, long value) {
    passPoolAttribute(context, "cuMemPoolSetAttribute", pool, attribute, value);
  }

  long poolAttribute(long context, long pool, int attribute) {
    return passPoolAttribute(context, "cuMemPoolGetAttribute", pool, attribute, 0);
  }

  private long passPoolAttribute(long context, String name, long pool, int attribute, long value) {
    MemorySegment function = symbols.findOrThrow(name);
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment cell = arena.allocateFrom(JAVA_LONG, value);
      Calls.call(context, name, () -> invoke(function, pool, attribute, cell.address()));
      return cell.get(JAVA_LONG, 0);
    }
  }

  private int invoke(MemorySegment function, long a, long b, long c) {
    try {
      return (int) threeWords.invokeExact(function, a, b, c);
    } catch (Throwable e) {
      throw new UndeclaredThrowableException(e);
    }
  }
}
