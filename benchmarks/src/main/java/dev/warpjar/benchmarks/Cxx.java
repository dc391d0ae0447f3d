package dev.warpjar.benchmarks;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.lang.reflect.UndeclaredThrowableException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;

/**
 * A C++ contender, built by nvcc from a resource and loaded into this process, so that it runs on
 * the same thread and in the same context as the others. Its loops and its clock are all in C++.
 *
 * <p>The source includes {@code bench.h} and exports functions whose parameters and result are all
 * {@code long}s or pointers.
 */
public final class Cxx {
  private final SymbolLookup symbols;

  private Cxx(SymbolLookup symbols) {
    this.symbols = symbols;
  }

  /**
   * Builds and loads a {@code .cpp} or {@code .cu} resource from beside a class. It is linked to
   * the driver, so open a device first.
   *
   * @throws IOException with the compiler's output, or if there is no nvcc
   */
  @SuppressWarnings("restricted")
  public static Cxx load(Bench bench, Class<?> neighbour, String source, String... nvccOptions)
      throws IOException, InterruptedException {
    List<String> options = new ArrayList<>(List.of("-shared", "-Xcompiler=-fPIC"));
    Collections.addAll(options, nvccOptions);
    Path library = build(bench, bench.unpack(neighbour, source), source + ".so", options);
    return new Cxx(SymbolLookup.libraryLookup(library, Arena.global()));
  }

  /** As {@link #load}, for several contenders to share: the first that calls it builds. */
  public static Callable<Cxx> shared(Bench bench, Class<?> neighbour, String source) {
    FutureTask<Cxx> loading = new FutureTask<>(() -> load(bench, neighbour, source));
    return () -> {
      loading.run();
      return loading.get();
    };
  }

  /** As {@link #load}, for a source with a {@code main}. Returns the executable. */
  public static Path program(Bench bench, Class<?> neighbour, String source, String... nvccOptions)
      throws IOException, InterruptedException {
    return build(bench, bench.unpack(neighbour, source), source + ".exe", List.of(nvccOptions));
  }

  /** Returns the nvcc option that links the very file, say {@code libcublasLt}, that is in use. */
  public static String linkLoaded(String library) throws IOException {
    for (String mapping : Files.readAllLines(Path.of("/proc/self/maps"), ISO_8859_1)) {
      if (mapping.contains("/" + library + ".so")) {
        return "-Xlinker=" + mapping.substring(mapping.indexOf('/'));
      }
    }
    throw new IOException(library + " is not loaded in this process");
  }

  private static Path build(Bench bench, Path source, String output, List<String> options)
      throws IOException, InterruptedException {
    bench.unpack(Cxx.class, "bench.h");
    Path built = bench.file(output);
    List<String> command = new ArrayList<>();
    Collections.addAll(command, nvcc(), "-O2", "-std=c++17", source.toString());
    Collections.addAll(command, "-o", built.toString(), "-Xlinker=--no-as-needed");
    if (!source.toString().endsWith(".cu")) {
      Collections.addAll(command, "--cudart=none", "--no-device-link");
    }
    command.add(linkLoaded("libcuda"));
    command.addAll(options);
    Process compiler = new ProcessBuilder(command).redirectErrorStream(true).start();
    String log = new String(compiler.getInputStream().readAllBytes(), UTF_8);
    if (compiler.waitFor() != 0) {
      throw new IOException("nvcc failed on " + source.getFileName() + ":\n" + log);
    }
    return built;
  }

  private static String nvcc() {
    Path usual = Path.of(System.getenv().getOrDefault("CUDA_HOME", "/usr/local/cuda"), "bin/nvcc");
    return Files.isExecutable(usual) ? usual.toString() : "nvcc";
  }

  /** Calls an exported function. */
  public long call(String function, long... arguments) {
    return invoke(link(function, arguments.length), arguments);
  }

  /** Returns the trial of {@code long function(long operations, long arguments...)}. */
  public Trial trial(String function, long... arguments) {
    MethodHandle handle = link(function, 1 + arguments.length);
    long[] all = new long[1 + arguments.length];
    System.arraycopy(arguments, 0, all, 1, arguments.length);
    return operations -> {
      all[0] = operations;
      return invoke(handle, all);
    };
  }

  @SuppressWarnings("restricted")
  private MethodHandle link(String function, int count) {
    MemoryLayout[] words = new MemoryLayout[count];
    Arrays.fill(words, JAVA_LONG);
    return Linker.nativeLinker()
        .downcallHandle(symbols.findOrThrow(function), FunctionDescriptor.of(JAVA_LONG, words))
        .asSpreader(long[].class, count);
  }

  private static long invoke(MethodHandle handle, long[] arguments) {
    try {
      return (long) handle.invokeExact(arguments);
    } catch (Throwable e) {
      throw new UndeclaredThrowableException(e);
    }
  }
}
