package dev.warpjar;

import dev.warpjar.area.KernelArea;
import dev.warpjar.model.CompilationException;
import dev.warpjar.model.WarpjarException;
import dev.warpjar.ptx.ComputeCapability;
import dev.warpjar.ptx.PtxTier;
import dev.warpjar.runtime.SourceCompilation;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * CUDA C++ text, to be compiled at run time by NVRTC. That needs {@code warpjar-backend-ffm} and
 * the NVRTC library, but no GPU: the result runs on every backend. Immutable.
 *
 * <p>Declare kernels {@code extern "C"}, and launch them through {@link KernelModule#kernel}. The
 * text may include the supplied headers, such as {@code <warpjar/grid.cuh>}.
 */
public final class CudaSource {
  private final String name;
  private final String text;
  private final Map<String, String> headers;
  private final List<String> options;

  private CudaSource(String name, String text, Map<String, String> headers, List<String> options) {
    this.name = name;
    this.text = text;
    this.headers = headers;
    this.options = options;
  }

  /**
   * Returns a source whose area and messages have this name.
   *
   * @throws IllegalArgumentException here and in the {@code with} methods, for a zero character
   */
  public static CudaSource of(String name, String text) {
    return new CudaSource(clean(name), clean(text), Map.of(), List.of());
  }

  /** Returns a copy in which {@code #include "name"} finds this text. */
  public CudaSource withHeader(String name, String text) {
    Map<String, String> more = new HashMap<>(headers);
    more.put(clean(name), clean(text));
    return new CudaSource(this.name, this.text, Map.copyOf(more), options);
  }

  /**
   * Returns a copy with more of NVRTC's options, such as {@code -DTILE=16} or {@code -lineinfo}.
   */
  public CudaSource withOptions(String... options) {
    List<String> more = new ArrayList<>(this.options);
    for (String option : options) {
      more.add(clean(option));
    }
    return new CudaSource(name, text, headers, List.copyOf(more));
  }

  /**
   * Compiles for a device's generation, or for the nearest older one that NVRTC knows. Each call
   * compiles, so keep the area.
   *
   * @throws CompilationException with the compiler's log, if the source or an option is wrong
   * @throws WarpjarException with the remedy, if there is no NVRTC or none for so old a device
   */
  public KernelArea compile(ComputeCapability device) {
    SourceCompilation compilation = SourceCompilation.find();
    return compilation.compile(name, text, headers, options, compilation.tierFor(device));
  }

  /** As {@link #compile(ComputeCapability)} for exactly this tier, such as {@code sm_90a}. */
  public KernelArea compile(PtxTier tier) {
    return SourceCompilation.find().compile(name, text, headers, options, tier);
  }

  private static String clean(String text) {
    if (text.indexOf('\0') >= 0) {
      throw new IllegalArgumentException(
          "The text holds a zero character. Check that it was read in its own encoding.");
    }
    return text.startsWith("\uFEFF") ? text.substring(1) : text;
  }
}
