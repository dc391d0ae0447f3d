package dev.warpjar.it.libcuda;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;

/** Steers a mock library, and reads what it saw. Records and failures are per thread. */
@SuppressWarnings("restricted")
final class MockControls {
  private static final MethodHandle CALL =
      Linker.nativeLinker().downcallHandle(FunctionDescriptor.of(JAVA_LONG, JAVA_LONG, JAVA_LONG));

  private final SymbolLookup symbols;

  MockControls(Path library) {
    this(library.toString());
  }

  /** Also takes the name of the real driver, for {@link #call}. */
  MockControls(String library) {
    symbols = SymbolLookup.libraryLookup(library, Arena.global());
  }

  /** Returns the driver calls that some work makes, one a line. */
  List<String> callsOf(Runnable work) {
    call("mockRecord", 0, 0);
    work.run();
    return text("mockCalls").lines().toList();
  }

  void failNext(String function, int code) {
    call("mockFailNext", Arena.global().allocateFrom(function).address(), code);
  }

  /** Has the next launch write down its arguments, which have these sizes. */
  void expectArguments(int... sizes) {
    int[] ended = Arrays.copyOf(sizes, sizes.length + 1);
    call("mockSetParameterBytes", Arena.global().allocateFrom(JAVA_INT, ended).address(), 0);
  }

  int number(String function) {
    return (int) call(function, 0, 0);
  }

  String text(String function) {
    return MemorySegment.ofAddress(call(function, 0, 0)).reinterpret(1 << 16).getString(0);
  }

  long call(String function, long first, long second) {
    try {
      return (long) CALL.invokeExact(symbols.findOrThrow(function), first, second);
    } catch (Throwable e) {
      throw new LinkageError(function, e);
    }
  }
}
