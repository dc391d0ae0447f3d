package dev.warpjar.backend.ffm;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.lang.reflect.UndeclaredThrowableException;
import java.util.Arrays;

/**
 * Calls any C function that takes at most {@link #WORDS} integers or pointers, and returns one. Of
 * an {@code int} result only the low half means anything.
 *
 * <p>Linking costs milliseconds for each distinct signature, so all functions share one. That is
 * sound in every calling convention that CUDA has (System V and Windows on x86-64, AAPCS64): each
 * such argument has a 64-bit register or stack slot of its own, and the caller removes them, so a
 * function never sees the surplus. Floats and structs by value would need another signature.
 *
 * <p>The handle is a constant so that the JIT inlines it. It names no library, and this class is
 * first used once one has loaded, so its initialiser cannot fail for want of native access.
 */
final class Downcall {
  static final int WORDS = 11;

  private static final MethodHandle HANDLE = link();

  private Downcall() {}

  /** Has the class initialised, which links. */
  static void prepare() {}

  @SuppressWarnings("restricted")
  private static MethodHandle link() {
    MemoryLayout[] words = new MemoryLayout[WORDS];
    Arrays.fill(words, JAVA_LONG);
    return Linker.nativeLinker().downcallHandle(FunctionDescriptor.of(JAVA_LONG, words));
  }

  static long invoke(MemorySegment function, long a) {
    return invoke(function, a, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0);
  }

  static long invoke(
      MemorySegment function,
      long a,
      long b,
      long c,
      long d,
      long e,
      long f,
      long g,
      long h,
      long i,
      long j,
      long k) {
    try {
      return (long) HANDLE.invokeExact(function, a, b, c, d, e, f, g, h, i, j, k);
    } catch (RuntimeException | Error unchecked) {
      throw unchecked;
    } catch (Throwable impossible) {
      throw new UndeclaredThrowableException(impossible);
    }
  }

  static long invokeWith(MemorySegment function, long... arguments) {
    long[] w = Arrays.copyOf(arguments, WORDS);
    return invoke(function, w[0], w[1], w[2], w[3], w[4], w[5], w[6], w[7], w[8], w[9], w[10]);
  }
}
