package dev.warpjar.backend.ffm;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.warpjar.model.WarpjarException;
import dev.warpjar.ptx.ComputeCapability;
import dev.warpjar.ptx.CudaVersion;
import dev.warpjar.spi.toolkit.SourceCompiler.Result;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The calls into a loaded NVRTC. */
record Libnvrtc(SymbolLookup symbols) {
  private static final int ERROR_INVALID_OPTION = 5;
  private static final int ERROR_COMPILATION = 6;

  static List<String> absentFrom(SymbolLookup symbols) {
    return Stream.of(
            """
            nvrtcVersion nvrtcGetNumSupportedArchs nvrtcGetSupportedArchs nvrtcGetErrorString
            nvrtcCreateProgram nvrtcCompileProgram nvrtcDestroyProgram nvrtcGetProgramLogSize
            nvrtcGetProgramLog nvrtcGetPTXSize nvrtcGetPTX nvrtcGetCUBINSize nvrtcGetCUBIN
            """
                .split("\\s+"))
        .filter(name -> symbols.find(name).isEmpty())
        .toList();
  }

  CudaVersion version() {
    try (Scratch version = Scratch.borrow()) {
      call("nvrtcVersion", version.address(0), version.address(4));
      return new CudaVersion(version.getInt(0), version.getInt(4));
    }
  }

  List<ComputeCapability> targets() {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment count = arena.allocate(JAVA_INT);
      call("nvrtcGetNumSupportedArchs", count.address());
      MemorySegment targets = arena.allocate(JAVA_INT, count.get(JAVA_INT, 0));
      call("nvrtcGetSupportedArchs", targets.address());
      return Arrays.stream(targets.toArray(JAVA_INT))
          .mapToObj(target -> new ComputeCapability(target / 10, target % 10))
          .toList();
    }
  }

  Result compile(
      String fileName, String source, Map<String, String> headers, List<String> options) {
    List<String> names = List.copyOf(headers.keySet());
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment program = arena.allocate(JAVA_LONG);
      call(
          "nvrtcCreateProgram",
          program.address(),
          arena.allocateFrom(source).address(),
          arena.allocateFrom(fileName).address(),
          names.size(),
          strings(arena, names.stream().map(headers::get).toList()),
          strings(arena, names));
      try {
        return compile(arena, program.get(JAVA_LONG, 0), options);
      } finally {
        attempt("nvrtcDestroyProgram", program.address());
      }
    }
  }

  private Result compile(Arena arena, long program, List<String> options) {
    int code = attempt("nvrtcCompileProgram", program, options.size(), strings(arena, options));
    String log = output(arena, program, "nvrtcGetProgramLog", 1).getString(0);
    if (code == ERROR_COMPILATION || code == ERROR_INVALID_OPTION) {
      return new Result.Failed(log);
    }
    check("nvrtcCompileProgram", code, log);
    String ptx = output(arena, program, "nvrtcGetPTX", 1).getString(0);
    byte[] cubin = output(arena, program, "nvrtcGetCUBIN", 0).toArray(JAVA_BYTE);
    return new Result.Compiled(ptx, MemorySegment.ofArray(cubin), log);
  }

  /** Reads an output through its pair of functions. A spare zero ends even an empty text. */
  private MemorySegment output(Arena arena, long program, String getter, int spareBytes) {
    MemorySegment size = arena.allocate(JAVA_LONG);
    call(getter + "Size", program, size.address());
    long bytes = size.get(JAVA_LONG, 0);
    MemorySegment output = arena.allocate(bytes + spareBytes);
    if (bytes > 0) {
      call(getter, program, output.address());
    }
    return output;
  }

  private static long strings(Arena arena, List<String> texts) {
    long[] addresses =
        texts.stream().mapToLong(text -> arena.allocateFrom(text).address()).toArray();
    return texts.isEmpty() ? 0 : arena.allocateFrom(JAVA_LONG, addresses).address();
  }

  private int attempt(String function, long... arguments) {
    return (int) Downcall.invokeWith(symbols.findOrThrow(function), arguments);
  }

  private void call(String function, long... arguments) {
    check(function, attempt(function, arguments), "");
  }

  @SuppressWarnings("restricted")
  private void check(String function, int code, String log) {
    if (code != 0) {
      long text = Downcall.invoke(symbols.findOrThrow("nvrtcGetErrorString"), code);
      String name = MemorySegment.ofAddress(text).reinterpret(Integer.MAX_VALUE).getString(0);
      throw new WarpjarException(
          (function + " returned " + name + " (" + code + ")\n" + log).strip());
    }
  }
}
