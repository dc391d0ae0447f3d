package dev.warpjar.backend.ffm;

import static dev.warpjar.backend.common.NvidiaLibrary.CUBLAS;
import static dev.warpjar.backend.common.NvidiaLibrary.CUBLAS_LT;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import dev.warpjar.backend.common.LibrarySearch;
import dev.warpjar.backend.common.LibrarySearch.Result;
import dev.warpjar.backend.common.NvidiaLibrary;
import dev.warpjar.backend.ffm.DriverSymbol.Need;
import dev.warpjar.model.CudaAbiEvidence;
import dev.warpjar.model.CudaSymbolEvidence;
import dev.warpjar.ptx.CudaVersion;
import dev.warpjar.spi.toolkit.Gemm;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What one search of the machine found: the evidence, and the functions behind it. */
record Installation(CudaAbiEvidence evidence, Map<BlasSymbol, MemorySegment> functions) {
  private static final String RUNTIME_VERSION = "cudaRuntimeGetVersion";

  /** cuBLAS stays loaded for good. The driver does not, or a stub would spoil a later probe. */
  static Installation survey(LibrarySearch anyRelease) {
    try (Arena briefly = Arena.ofConfined()) {
      Result driver = anyRelease.find(NvidiaLibrary.DRIVER, loader(briefly));
      Optional<CudaVersion> version = driverVersion(driver);
      LibrarySearch search = version.map(anyRelease::forDriver).orElse(anyRelease);
      Result runtime = search.find(NvidiaLibrary.RUNTIME, loader(briefly));

      // cuBLAS links to cuBLASLt by name, so loading that first decides which one it gets.
      LibrarySearch.Loader forGood = loader(Arena.global());
      Result lt = search.find(CUBLAS_LT, forGood);
      Result blas =
          lt.loaded().isPresent()
              ? search.findToMatch(CUBLAS, CUBLAS_LT, lt.loaded().get().location(), forGood)
              : search.find(CUBLAS, forGood);

      Map<BlasSymbol, MemorySegment> functions = new EnumMap<>(BlasSymbol.class);
      for (BlasSymbol symbol : BlasSymbol.values()) {
        find(symbol.library == Gemm.Library.CUBLAS ? blas : lt, symbol.exportedName)
            .ifPresent(function -> functions.put(symbol, function));
      }
      return new Installation(
          new CudaAbiEvidence(
              describe(driver, version.map(CudaVersion::toString), driverTable()),
              describe(
                  runtime,
                  cudaVersion(runtime, RUNTIME_VERSION).map(CudaVersion::toString),
                  Map.of(RUNTIME_VERSION, Need.REQUIRED)),
              describe(blas, release(blas, BlasSymbol.GET_PROPERTY), table(Gemm.Library.CUBLAS)),
              describe(lt, release(lt, BlasSymbol.LT_GET_PROPERTY), table(Gemm.Library.CUBLAS_LT)),
              version),
          functions);
    }
  }

  /** Returns this process's search, for the toolkit's libraries that suit its driver. */
  static LibrarySearch searchForTheDriver() {
    LibrarySearch anyRelease = LibrarySearch.ofThisProcess();
    try (Arena briefly = Arena.ofConfined()) {
      Result driver = anyRelease.find(NvidiaLibrary.DRIVER, loader(briefly));
      return driverVersion(driver).map(anyRelease::forDriver).orElse(anyRelease);
    }
  }

  private static Optional<CudaVersion> driverVersion(Result driver) {
    return cudaVersion(driver, DriverSymbol.DRIVER_GET_VERSION.exportedName);
  }

  @SuppressWarnings("restricted")
  static LibrarySearch.Loader loader(Arena lifetime) {
    return location -> SymbolLookup.libraryLookup(location, lifetime);
  }

  private static Map<String, Need> driverTable() {
    Map<String, Need> table = new LinkedHashMap<>();
    for (DriverSymbol symbol : DriverSymbol.values()) {
      table.put(symbol.exportedName, symbol.need);
    }
    return table;
  }

  private static Map<String, Need> table(Gemm.Library library) {
    Map<String, Need> table = new LinkedHashMap<>();
    for (BlasSymbol symbol : BlasSymbol.values()) {
      if (symbol.library == library) {
        table.put(symbol.exportedName, symbol.need);
      }
    }
    return table;
  }

  private static CudaAbiEvidence.Library describe(
      Result library, Optional<String> version, Map<String, Need> table) {
    List<CudaSymbolEvidence> required = new ArrayList<>();
    List<CudaSymbolEvidence> optional = new ArrayList<>();
    table.forEach(
        (name, need) ->
            (need == Need.REQUIRED ? required : optional)
                .add(new CudaSymbolEvidence(name, find(library, name).isPresent())));
    return new CudaAbiEvidence.Library(
        library.loaded().map(LibrarySearch.Loaded::location),
        version,
        library.tried(),
        required,
        optional);
  }

  private static Optional<MemorySegment> find(Result library, String name) {
    return library.loaded().flatMap(loaded -> loaded.symbols().find(name));
  }

  private static Optional<CudaVersion> cudaVersion(Result library, String function) {
    return ask(library, function).filter(encoded -> encoded > 0).map(CudaVersion::ofEncoded);
  }

  /** The properties 0, 1 and 2 are the major version, the minor and the patch level. */
  private static Optional<String> release(Result library, BlasSymbol getProperty) {
    List<String> parts = new ArrayList<>();
    for (int property = 0; property < 3; property++) {
      ask(library, getProperty.exportedName, property).map(String::valueOf).ifPresent(parts::add);
    }
    return parts.size() == 3 ? Optional.of(String.join(".", parts)) : Optional.empty();
  }

  /** Calls a function whose last parameter points to its answer. */
  private static Optional<Integer> ask(Result library, String name, long... question) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment answer = arena.allocate(JAVA_INT);
      long[] arguments = Arrays.copyOf(question, question.length + 1);
      arguments[question.length] = answer.address();
      return find(library, name)
          .filter(function -> (int) Downcall.invokeWith(function, arguments) == 0)
          .map(_ -> answer.get(JAVA_INT, 0));
    }
  }
}
