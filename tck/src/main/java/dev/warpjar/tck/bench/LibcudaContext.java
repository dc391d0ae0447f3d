package dev.warpjar.tck.bench;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.util.Optional;

/** Asks NVIDIA's driver for the current context, behind the backend's back. */
@SuppressWarnings("restricted")
final class LibcudaContext implements ThreadContext {
  private final MethodHandle call =
      Linker.nativeLinker()
          .downcallHandle(FunctionDescriptor.of(JAVA_INT, JAVA_LONG, JAVA_LONG, JAVA_LONG));
  private final SymbolLookup library;

  private LibcudaContext(SymbolLookup library) {
    this.library = library;
  }

  static Optional<ThreadContext> find() {
    boolean windows = System.getProperty("os.name").startsWith("Windows");
    try {
      return Optional.of(
          new LibcudaContext(
              SymbolLookup.libraryLookup(windows ? "nvcuda.dll" : "libcuda.so.1", Arena.global())));
    } catch (IllegalArgumentException notInstalled) {
      return Optional.empty();
    }
  }

  @Override
  public long get() {
    return fetch("cuCtxGetCurrent");
  }

  @Override
  public long primary() {
    long context = fetch("cuDevicePrimaryCtxRetain");
    invoke("cuDevicePrimaryCtxRelease_v2", 0);
    return context;
  }

  @Override
  public void inForeignContext(Runnable task) {
    long context = fetch("cuCtxCreate_v2");
    try {
      task.run();
    } finally {
      invoke("cuCtxDestroy_v2", context);
    }
  }

  private long fetch(String function) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment context = arena.allocate(JAVA_LONG);
      invoke(function, context.address());
      return context.get(JAVA_LONG, 0);
    }
  }

  @Override
  public void set(long context) {
    invoke("cuCtxSetCurrent", context);
  }

  /** Zeros follow the argument: no flags, and device 0. A function without those ignores them. */
  private void invoke(String function, long argument) {
    int code;
    try {
      code = (int) call.invokeExact(library.findOrThrow(function), argument, 0L, 0L);
    } catch (Throwable e) {
      throw new IllegalStateException("Cannot call " + function, e);
    }
    assertEquals(0, code, function);
  }
}
