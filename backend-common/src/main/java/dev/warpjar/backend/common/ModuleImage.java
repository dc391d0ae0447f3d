package dev.warpjar.backend.common;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.warpjar.model.DriverException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/**
 * The arguments of {@code cuModuleLoadDataEx} in native memory: an image, and the options that
 * collect the JIT's error log. Off the heap, a long JIT cannot hold up the garbage collector.
 */
public final class ModuleImage implements AutoCloseable {
  /** The number of options. */
  public static final int OPTION_COUNT = 2;

  private static final int JIT_ERROR_LOG_BUFFER = 5;
  private static final int JIT_ERROR_LOG_BUFFER_SIZE_BYTES = 6;
  private static final int LOG_BYTES = 16 * 1024;

  private final Arena arena = Arena.ofConfined();
  // One byte more than the driver is told of, so that the text always ends.
  private final MemorySegment log = arena.allocate(LOG_BYTES + 1);
  private final MemorySegment keys = arena.allocateFrom(JAVA_INT, optionKeys());
  private final MemorySegment values = arena.allocateFrom(JAVA_LONG, log.address(), LOG_BYTES);
  private final MemorySegment image;

  /** Copies a cubin, or PTX that ends in a zero byte. */
  public ModuleImage(byte[] bytes) {
    image = arena.allocate(bytes.length, 16);
    MemorySegment.copy(bytes, 0, image, JAVA_BYTE, 0, bytes.length);
  }

  /** Returns the {@code CUjit_option} of each option. */
  public static int[] optionKeys() {
    return new int[] {JIT_ERROR_LOG_BUFFER, JIT_ERROR_LOG_BUFFER_SIZE_BYTES};
  }

  /** Returns the address of the image. */
  public long address() {
    return image.address();
  }

  /** Returns the address of a copy of {@link #optionKeys}. */
  public long optionKeysAddress() {
    return keys.address();
  }

  /** Returns the address of the options' values. */
  public long optionValuesAddress() {
    return values.address();
  }

  /** Returns a refusal that has the log, if the driver wrote one, as its detail. */
  public DriverException withLog(DriverException refusal) {
    String text = log.getString(0);
    return text.isEmpty() ? refusal : new DriverException(refusal.code(), refusal.call(), text);
  }

  @Override
  public void close() {
    arena.close();
  }
}
