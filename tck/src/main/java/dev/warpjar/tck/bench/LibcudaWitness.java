package dev.warpjar.tck.bench;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.warpjar.ptx.CudaVersion;
import dev.warpjar.spi.DeviceAttribute;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.nio.ByteBuffer;
import java.util.Optional;
import java.util.UUID;
import java.util.function.IntSupplier;

/** The witness that calls libcuda. */
@SuppressWarnings("restricted")
final class LibcudaWitness implements Witness {
  private static final int ANSWER_BYTES = 256;

  private final MethodHandle call =
      Linker.nativeLinker()
          .downcallHandle(FunctionDescriptor.of(JAVA_INT, JAVA_LONG, JAVA_LONG, JAVA_LONG));
  private final SymbolLookup library;

  private LibcudaWitness(SymbolLookup library) {
    this.library = library;
  }

  static Optional<Witness> find() {
    boolean windows = System.getProperty("os.name").startsWith("Windows");
    try {
      return Optional.of(
          new LibcudaWitness(
              SymbolLookup.libraryLookup(windows ? "nvcuda.dll" : "libcuda.so.1", Arena.global())));
    } catch (IllegalArgumentException notInstalled) {
      return Optional.empty();
    }
  }

  @Override
  public long currentContext() {
    return ask("cuCtxGetCurrent", 0).get(JAVA_LONG, 0);
  }

  @Override
  public void setCurrentContext(long context) {
    invoke("cuCtxSetCurrent", context, 0, 0);
  }

  @Override
  public long primaryContext(int ordinal) {
    long context = ask("cuDevicePrimaryCtxRetain", ordinal).get(JAVA_LONG, 0);
    invoke("cuDevicePrimaryCtxRelease_v2", ordinal, 0, 0);
    return context;
  }

  @Override
  public boolean isPrimaryHeld(int ordinal) {
    return askAbout("cuDevicePrimaryCtxGetState", ordinal)[1] != 0;
  }

  @Override
  public void inForeignContext(Runnable task) {
    long context = ask("cuCtxCreate_v2", 0).get(JAVA_LONG, 0);
    try {
      task.run();
    } finally {
      invoke("cuCtxDestroy_v2", context, 0, 0);
    }
  }

  @Override
  public CudaVersion version() {
    int number = ask("cuDriverGetVersion", 0).get(JAVA_INT, 0);
    return new CudaVersion(number / 1000, number % 1000 / 10);
  }

  @Override
  public int deviceCount() {
    return ask("cuDeviceGetCount", 0).get(JAVA_INT, 0);
  }

  @Override
  public String deviceName(int ordinal) {
    return ask("cuDeviceGetName", ANSWER_BYTES, ordinal).getString(0).strip();
  }

  @Override
  public UUID deviceUuid(int ordinal) {
    ByteBuffer bytes = ask("cuDeviceGetUuid_v2", ordinal).asByteBuffer();
    return new UUID(bytes.getLong(), bytes.getLong());
  }

  @Override
  public long deviceMemoryBytes(int ordinal) {
    return ask("cuDeviceTotalMem_v2", ordinal).get(JAVA_LONG, 0);
  }

  @Override
  public int deviceAttribute(int ordinal, DeviceAttribute attribute) {
    return ask("cuDeviceGetAttribute", attribute.code(), ordinal).get(JAVA_INT, 0);
  }

  @Override
  public int greatestPriority(long context) {
    return in(context, () -> askAbout("cuCtxGetStreamPriorityRange", 0)[0]);
  }

  @Override
  public int priorityOf(long context, long stream) {
    return in(context, () -> askAbout("cuStreamGetPriority", stream)[0]);
  }

  private int in(long context, IntSupplier question) {
    long before = currentContext();
    setCurrentContext(context);
    try {
      return question.getAsInt();
    } finally {
      setCurrentContext(before);
    }
  }

  private MemorySegment ask(String function, long argument) {
    return ask(function, argument, 0);
  }

  /** Calls a function that answers through its first parameter. */
  private MemorySegment ask(String function, long second, long third) {
    MemorySegment answer = Arena.ofAuto().allocate(ANSWER_BYTES, Long.BYTES);
    invoke(function, answer.address(), second, third);
    return answer;
  }

  /** Calls a function that answers with one or two ints, after its first parameter. */
  private int[] askAbout(String function, long first) {
    MemorySegment answers = Arena.ofAuto().allocate(JAVA_INT, 2);
    invoke(function, first, answers.address(), answers.address() + Integer.BYTES);
    return answers.toArray(JAVA_INT);
  }

  /** A function with fewer parameters ignores the rest. */
  private void invoke(String function, long first, long second, long third) {
    int code;
    try {
      code = (int) call.invokeExact(library.findOrThrow(function), first, second, third);
    } catch (Throwable e) {
      throw new IllegalStateException("Cannot call " + function, e);
    }
    assertEquals(0, code, function);
  }
}
