package dev.warpjar.backend.ffm;

import static dev.warpjar.backend.ffm.DriverSymbol.CTX_POP_CURRENT;
import static dev.warpjar.backend.ffm.DriverSymbol.CTX_PUSH_CURRENT;
import static dev.warpjar.backend.ffm.DriverSymbol.DRIVER_GET_VERSION;

import dev.warpjar.backend.common.CudaConstants;
import dev.warpjar.model.Dim3;
import dev.warpjar.model.DriverCodes;
import dev.warpjar.model.DriverException;
import dev.warpjar.spi.KernelLaunch;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The loaded driver: calls its functions within a context, and turns result codes into exceptions.
 * A call that succeeds allocates nothing, which is why there are overloads and no varargs.
 */
@SuppressWarnings("EnumOrdinal") // An index that never leaves this class.
final class Libcuda {
  /** In place of a context, for the functions that need none. */
  static final long NO_CONTEXT = 0;

  private final @Nullable MemorySegment[] functions =
      new MemorySegment[DriverSymbol.values().length];

  private final ThreadState.Idle threadStates;
  private volatile boolean isWideSettled;

  Libcuda(SymbolLookup symbols) {
    for (DriverSymbol symbol : DriverSymbol.values()) {
      Optional<MemorySegment> found = symbols.find(symbol.exportedName);
      if (found.isPresent()) {
        // The library is never unloaded, and a bare address spares each call two atomic updates.
        functions[symbol.ordinal()] = MemorySegment.ofAddress(found.get().address());
      }
    }
    settle(Downcall::invoke);
    threadStates =
        new ThreadState.Idle(
            function(CTX_PUSH_CURRENT),
            function(CTX_POP_CURRENT),
            function(DriverSymbol.THREAD_EXCHANGE_CAPTURE_MODE));
  }

  /** A way to call a function of one argument. */
  interface Caller {
    long invoke(MemorySegment function, long argument);
  }

  /** Gets a caller's handle's recompilation done now, while no {@link ThreadState} is entered. */
  void settle(Caller caller) {
    try (Scratch version = Scratch.borrow()) {
      for (int i = 0; i < CudaConstants.CALLS_TO_SETTLE_A_HANDLE; i++) {
        caller.invoke(function(DRIVER_GET_VERSION), version.address(0));
      }
    }
  }

  boolean hasSymbolsOf(Class<?> feature) {
    for (DriverSymbol symbol : DriverSymbol.values()) {
      if (symbol.feature == feature && functions[symbol.ordinal()] == null) {
        return false;
      }
    }
    return true;
  }

  void call(long context, DriverSymbol symbol, long a) {
    check(symbol, attempt(context, symbol, 1, a, 0, 0, 0, 0, 0));
  }

  void call(long context, DriverSymbol symbol, long a, long b) {
    check(symbol, attempt(context, symbol, 2, a, b, 0, 0, 0, 0));
  }

  void call(long context, DriverSymbol symbol, long a, long b, long c) {
    check(symbol, attempt(context, symbol, 3, a, b, c, 0, 0, 0));
  }

  void call(long context, DriverSymbol symbol, long a, long b, long c, long d) {
    check(symbol, attempt(context, symbol, 4, a, b, c, d, 0, 0));
  }

  void call(long context, DriverSymbol symbol, long a, long b, long c, long d, long e) {
    check(symbol, attempt(context, symbol, 5, a, b, c, d, e, 0));
  }

  void call(long context, DriverSymbol symbol, long a, long b, long c, long d, long e, long f) {
    check(symbol, attempt(context, symbol, 6, a, b, c, d, e, f));
  }

  /**
   * Calls a function whose first parameter points to its answer. An answer of 32 bits is in the low
   * half, since every CUDA host is little-endian.
   */
  long fetch(long context, DriverSymbol symbol) {
    return answer(context, symbol, 1, 0, 0, 0, 0);
  }

  long fetch(long context, DriverSymbol symbol, long b) {
    return answer(context, symbol, 2, b, 0, 0, 0);
  }

  long fetch(long context, DriverSymbol symbol, long b, long c) {
    return answer(context, symbol, 3, b, c, 0, 0);
  }

  long fetch(long context, DriverSymbol symbol, long b, long c, long d) {
    return answer(context, symbol, 4, b, c, d, 0);
  }

  long fetch(long context, DriverSymbol symbol, long b, long c, long d, long e) {
    return answer(context, symbol, 5, b, c, d, e);
  }

  private long answer(
      long context, DriverSymbol symbol, int count, long b, long c, long d, long e) {
    try (Scratch answer = Scratch.borrow()) {
      answer.putLong(0, 0);
      check(symbol, attempt(context, symbol, count, answer.address(0), b, c, d, e, 0));
      return answer.getLong(0);
    }
  }

  /** Asks whether a stream or an event is done. */
  boolean poll(long context, DriverSymbol symbol, long handle) {
    return succeeds(
        symbol, attempt(context, symbol, 1, handle, 0, 0, 0, 0, 0), DriverCodes.NOT_READY);
  }

  /** Makes a call for which one code means no. */
  boolean ask(long context, DriverSymbol symbol, int no, long a, long b, long c) {
    return succeeds(symbol, attempt(context, symbol, 3, a, b, c, 0, 0, 0), no);
  }

  private int attempt(
      long context,
      DriverSymbol symbol,
      int count,
      long a,
      long b,
      long c,
      long d,
      long e,
      long f) {
    if (count != symbol.parameterCount) {
      throw new AssertionError(symbol.exportedName + " takes " + symbol.parameterCount);
    }
    MemorySegment function = function(symbol);
    try (ThreadState _ = enter(context, symbol.disturbsCaptures, symbol.documentedName)) {
      return (int) Downcall.invoke(function, a, b, c, d, e, f, 0, 0, 0, 0, 0);
    }
  }

  /** Calls a function that has more parameters than a {@link Downcall}. This allocates. */
  void callWide(long context, DriverSymbol symbol, long... arguments) {
    MemorySegment function = function(symbol);
    long[] padded = WideDowncall.padded(arguments);
    settleWide();
    try (ThreadState _ = enter(context, symbol.disturbsCaptures, symbol.documentedName)) {
      check(symbol, WideDowncall.invoke(function, padded));
    }
  }

  private void settleWide() {
    if (!isWideSettled) {
      settle((function, argument) -> WideDowncall.invoke(function, WideDowncall.padded(argument)));
      isWideSettled = true;
    }
  }

  /** Calls either of the plain launch functions, which differ by a last null. */
  void launch(long context, DriverSymbol symbol, long stream, long kernel, KernelLaunch launch) {
    MemorySegment function = function(symbol);
    Dim3 grid = launch.grid();
    Dim3 block = launch.block();
    int sharedBytes = launch.sharedBytes();
    long parameters = launch.kernelParams();
    long code;
    try (ThreadState _ = enter(context, false, symbol.documentedName)) {
      code =
          Downcall.invoke(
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
    }
    check(symbol, (int) code);
  }

  /** Does {@link ThreadState#enter}, or returns null if there is nothing to change. */
  @Nullable ThreadState enter(long context, boolean relax, String purpose) {
    return context == NO_CONTEXT && !relax
        ? null
        : threadStates.borrow().enter(context, relax, purpose);
  }

  private MemorySegment function(DriverSymbol symbol) {
    MemorySegment function = functions[symbol.ordinal()];
    if (function == null) {
      throw new DriverException(
          DriverCodes.NOT_SUPPORTED, symbol.documentedName, "this driver lacks the function");
    }
    return function;
  }

  private static boolean succeeds(DriverSymbol symbol, int code, int no) {
    if (code != no) {
      check(symbol, code);
    }
    return code != no;
  }

  private static void check(DriverSymbol symbol, int code) {
    if (code != 0) {
      throw new DriverException(code, symbol.documentedName, "");
    }
  }
}
