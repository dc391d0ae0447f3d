package dev.warpjar.spi.toolkit;

import dev.warpjar.ptx.ComputeCapability;
import dev.warpjar.ptx.CudaVersion;
import dev.warpjar.spi.Probe;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * NVRTC, as a {@link java.util.ServiceLoader} service. It needs no device, so it serves every
 * backend. Creating one does no native work, and any thread may call it.
 */
public interface SourceCompiler {
  /** What a compilation gave. */
  sealed interface Result {
    /** The PTX, and the cubin in heap memory, which is empty for a virtual architecture. */
    record Compiled(String ptx, MemorySegment cubin, String log) implements Result {}

    /** The source or an option was wrong. */
    record Failed(String log) implements Result {}
  }

  /** Says why the compiler cannot be used, if so. The other methods need it to be usable. */
  Optional<Probe.Missing> obstacle();

  /** Returns the toolkit's version: {@code nvrtcVersion}. */
  CudaVersion version();

  /** Lists what it compiles for, from the lowest: {@code nvrtcGetSupportedArchs}. */
  List<ComputeCapability> targets();

  /**
   * Compiles a file, with the toolkit's headers on the include path where they are installed:
   * {@code nvrtcCompileProgram}. No text holds a zero character.
   *
   * @param headers the text of each header, by the name that {@code #include} gives
   */
  Result compile(String fileName, String source, Map<String, String> headers, List<String> options);
}
