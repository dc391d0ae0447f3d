package dev.warpjar.backend.jcuda;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import jcuda.NativePointerObject;
import jcuda.driver.CUdeviceptr;
import jcuda.driver.CUevent;
import jcuda.driver.CUfunction;
import jcuda.driver.CUmodule;
import jcuda.driver.CUstream;

/**
 * Converts between the SPI's {@code long} handles and JCuda's objects. JCuda has no constructors
 * for that, so this uses the field that its native code uses. An automatic module is open.
 */
final class Handles {
  private static final VarHandle NATIVE_POINTER = nativePointerField();

  private Handles() {}

  private static VarHandle nativePointerField() {
    try {
      return MethodHandles.privateLookupIn(NativePointerObject.class, MethodHandles.lookup())
          .findVarHandle(NativePointerObject.class, "nativePointer", long.class);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("this release of JCuda keeps its handles differently", e);
    }
  }

  static long valueOf(NativePointerObject object) {
    return (long) NATIVE_POINTER.get(object);
  }

  static <T extends NativePointerObject> T set(T object, long value) {
    NATIVE_POINTER.set((NativePointerObject) object, value);
    return object;
  }

  /** Returns a pointer to device memory or to native host memory. */
  static CUdeviceptr pointer(long address) {
    return set(new CUdeviceptr(), address);
  }

  static CUstream stream(long handle) {
    return set(new CUstream(), handle);
  }

  static CUevent event(long handle) {
    return set(new CUevent(), handle);
  }

  static CUmodule module(long handle) {
    return set(new CUmodule(), handle);
  }

  static CUfunction function(long handle) {
    return set(new CUfunction(), handle);
  }
}
