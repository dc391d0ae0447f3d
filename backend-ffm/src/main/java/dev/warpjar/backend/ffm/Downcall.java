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
import org.jspecify.annotations.Nullable;

/**
 * Calls any C function that returns an {@code int} and takes at most {@link #WORDS} integers or
 * pointers.
 *
 * <p>Linking costs milliseconds for each distinct signature, so all functions share one. That is
 * sound in every calling convention that CUDA has (System V and Windows on x86-64, AAPCS64): each
 * such argument has a 64-bit register or stack slot of its own, and the caller removes them, so a
 * function never sees the surplus. Floats and structs by value would need another signature.
 */
final class Downcall implements Libcuda.Caller {
  static final int WORDS = 11;

  private static volatile @Nullable Downcall linked;

  private final MethodHandle handle;

  @SuppressWarnings("restricted")
  private Downcall() {
    MemoryLayout[] words = new MemoryLayout[WORDS];
    Arrays.fill(words, JAVA_LONG);
    handle = Linker.nativeLinker().downcallHandle(FunctionDescriptor.of(JAVA_INT, words));
  }

  /** Links on first use. Threads that race here each get a handle that works. */
  static Downcall linked() {
    Downcall downcall = linked;
    if (downcall == null) {
      downcall = new Downcall();
      linked = downcall;
    }
    return downcall;
  }

  @Override
  public int invoke(MemorySegment function, long a) {
    return invoke(function, a, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0);
  }

  int invoke(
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
      return (int) handle.invokeExact(function, a, b, c, d, e, f, g, h, i, j, k);
    } catch (RuntimeException | Error unchecked) {
      throw unchecked;
    } catch (Throwable impossible) {
      throw new UndeclaredThrowableException(impossible);
    }
  }

  int invokeWith(MemorySegment function, long[] arguments) {
    long[] w = Arrays.copyOf(arguments, WORDS);
    return invoke(function, w[0], w[1], w[2], w[3], w[4], w[5], w[6], w[7], w[8], w[9], w[10]);
  }
}
