package dev.warpjar.backend.ffm;

import static dev.warpjar.backend.ffm.DriverSymbol.CTX_POP_CURRENT;
import static dev.warpjar.backend.ffm.DriverSymbol.CTX_PUSH_CURRENT;
import static dev.warpjar.backend.ffm.DriverSymbol.DRIVER_GET_VERSION;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.warpjar.model.Dim3;
import dev.warpjar.model.DriverCodes;
import dev.warpjar.model.DriverException;
import dev.warpjar.spi.KernelLaunch;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.util.EnumMap;
import java.util.Map;
import java.util.Optional;

/**
 * The loaded driver: calls its functions within a context, and turns result codes into exceptions.
 *
 * <p>The current context belongs to the OS thread, so nothing between a push and its pop may block:
 * a virtual thread could come back on another carrier.
 */
final class Libcuda {
  /** In place of a context, for the functions that need none. */
  static final long NO_CONTEXT = 0;

  /** The JDK recompiles a method handle, under locks, at its 128th call. */
  private static final int CALLS_TO_SETTLE = 130;

  private final Map<DriverSymbol, MemorySegment> functions = new EnumMap<>(DriverSymbol.class);
  private final Downcall downcall;

  Libcuda(SymbolLookup symbols, Downcall downcall) {
    this.downcall = downcall;
    for (DriverSymbol symbol : DriverSymbol.values()) {
      Optional<MemorySegment> found = symbols.find(symbol.exportedName);
      if (found.isPresent()) {
        // The library is never unloaded, and a bare address spares each call two atomic updates.
        functions.put(symbol, MemorySegment.ofAddress(found.get().address()));
      }
    }
    settle(downcall);
  }

  /** A way to call a function of one argument. */
  interface Caller {
    int invoke(MemorySegment function, long argument);
  }

  /** Gets the recompilation of a caller's handle done now, while no context is pushed. */
  void settle(Caller caller) {
    try (Arena arena = Arena.ofConfined()) {
      long version = arena.allocate(JAVA_INT).address();
      for (int i = 0; i < CALLS_TO_SETTLE; i++) {
        caller.invoke(function(DRIVER_GET_VERSION), version);
      }
    }
  }

  boolean has(DriverSymbol symbol) {
    return functions.containsKey(symbol);
  }

  /** Makes a call and returns its result code. */
  int attempt(long context, DriverSymbol symbol, long... arguments) {
    if (arguments.length != symbol.parameterCount) {
      throw new AssertionError(symbol.exportedName + " takes " + symbol.parameterCount);
    }
    MemorySegment function = function(symbol);
    if (context == NO_CONTEXT) {
      return downcall.invokeWith(function, arguments);
    }
    push(context, symbol);
    try {
      return downcall.invokeWith(function, arguments);
    } finally {
      pop();
    }
  }

  /** Makes a call that must succeed. */
  void call(long context, DriverSymbol symbol, long... arguments) {
    check(symbol, attempt(context, symbol, arguments));
  }

  /**
   * Calls a function whose first parameter points to its answer. An answer of 32 bits is in the low
   * half, since every CUDA host is little-endian.
   */
  long fetch(long context, DriverSymbol symbol, long... otherArguments) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment answer = arena.allocate(JAVA_LONG);
      long[] arguments = new long[1 + otherArguments.length];
      arguments[0] = answer.address();
      System.arraycopy(otherArguments, 0, arguments, 1, otherArguments.length);
      call(context, symbol, arguments);
      return answer.get(JAVA_LONG, 0);
    }
  }

  /** Asks whether a stream or an event is done. Allocates nothing. */
  boolean poll(long context, DriverSymbol symbol, long handle) {
    MemorySegment function = function(symbol);
    int code;
    push(context, symbol);
    try {
      code = downcall.invoke(function, handle);
    } finally {
      pop();
    }
    if (code == DriverCodes.NOT_READY) {
      return false;
    }
    check(symbol, code);
    return true;
  }

  /** Calls either of the launch functions, which differ by a last null. Allocates nothing. */
  void launch(long context, DriverSymbol symbol, long stream, long kernel, KernelLaunch launch) {
    MemorySegment function = function(symbol);
    Dim3 grid = launch.grid();
    Dim3 block = launch.block();
    int sharedBytes = launch.sharedBytes();
    long parameters = launch.kernelParams();
    int code;
    push(context, symbol);
    try {
      code =
          downcall.invoke(
              function,
              kernel,
              grid.x(),
              grid.y(),
              grid.z(),
              block.x(),
              block.y(),
              block.z(),
              sharedBytes,
              stream,
              parameters,
              0);
    } finally {
      pop();
    }
    check(symbol, code);
  }

  private void push(long context, DriverSymbol purpose) {
    push(context, purpose.exportedName);
  }

  void push(long context, String purpose) {
    int code = downcall.invoke(function(CTX_PUSH_CURRENT), context);
    if (code != 0) {
      throw new DriverException(
          code,
          CTX_PUSH_CURRENT.documentedName(),
          "before " + DriverSymbol.documentedName(purpose));
    }
  }

  /** Its code is dropped: it follows a push that worked, and must not hide the call's own. */
  void pop() {
    downcall.invoke(function(CTX_POP_CURRENT), 0);
  }

  private MemorySegment function(DriverSymbol symbol) {
    MemorySegment function = functions.get(symbol);
    if (function == null) {
      throw new DriverException(
          DriverCodes.NOT_SUPPORTED, symbol.documentedName(), "this driver lacks the function");
    }
    return function;
  }

  private static void check(DriverSymbol symbol, int code) {
    if (code != 0) {
      throw new DriverException(code, symbol.documentedName(), "");
    }
  }
}
