package dev.warpjar.backend.ffm;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.lang.reflect.UndeclaredThrowableException;
import java.util.Arrays;

/**
 * As {@link Downcall}, for the much longer parameter lists of cuBLAS. The arguments come in an
 * array, which a caller can keep, changing only those that differ from call to call.
 */
final class WideDowncall {
  static final int WORDS = 23;

  private static final MethodHandle HANDLE = link();

  private WideDowncall() {}

  @SuppressWarnings("restricted")
  private static MethodHandle link() {
    MemoryLayout[] words = new MemoryLayout[WORDS];
    Arrays.fill(words, JAVA_LONG);
    return Linker.nativeLinker()
        .downcallHandle(FunctionDescriptor.of(JAVA_INT, words))
        .asSpreader(long[].class, WORDS);
  }

  static long[] padded(long... arguments) {
    return Arrays.copyOf(arguments, WORDS);
  }

  static int invoke(MemorySegment function, long[] padded) {
    try {
      return (int) HANDLE.invokeExact(function, padded);
    } catch (RuntimeException | Error unchecked) {
      throw unchecked;
    } catch (Throwable impossible) {
      throw new UndeclaredThrowableException(impossible);
    }
  }
}
