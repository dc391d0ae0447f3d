package dev.warpjar.backend.common;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.warpjar.backend.common.LibrarySearch.Loaded;
import dev.warpjar.ptx.CudaVersion;
import dev.warpjar.spi.Backend;
import dev.warpjar.spi.Driver;
import dev.warpjar.spi.Probe;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.lang.reflect.UndeclaredThrowableException;
import java.util.ArrayList;
import java.util.List;

/** A backend on NVIDIA's driver. Each probe starts afresh, so a failed one can be repeated. */
public abstract class LibcudaBackend implements Backend {
  /** Does no native work. */
  protected LibcudaBackend() {}

  /** Calls {@link SymbolLookup#libraryLookup(String, Arena)} with the backend's native access. */
  protected abstract SymbolLookup load(String library, Arena arena);

  /** Calls {@link Linker#downcallHandle(FunctionDescriptor, Linker.Option...)} likewise. */
  protected abstract MethodHandle link(FunctionDescriptor signature);

  /** Returns the exported names without which the backend cannot work. */
  protected abstract List<String> requiredSymbols();

  /** Returns the backend's driver, on a library that is initialised and has a device. */
  protected abstract Driver bind(SymbolLookup symbols, CudaVersion version)
      throws UnusableException;

  /** Returns the modules that need native access when the backend is on the module path. */
  protected abstract String nativeModules();

  /** Does, on another thread and while the driver starts, what would else delay {@link #bind}. */
  protected void rehearse() {}

  @Override
  public final Probe probe() {
    try {
      return new Probe.Ready(open());
    } catch (UnusableException e) {
      return e.toProbe();
    } catch (IllegalCallerException e) {
      boolean named = getClass().getModule().isNamed();
      return Diagnosis.accessDenied(named ? nativeModules() : "ALL-UNNAMED").toProbe();
    } catch (RuntimeException | LinkageError e) {
      return Diagnosis.unexpected(e).toProbe();
    }
  }

  @SuppressWarnings("MustBeClosedChecker")
  private Driver open() throws UnusableException {
    Rehearsal.linkOnce(this);
    // A rejected library is unloaded, or the loader would answer a later probe with it. Once
    // cuInit has run it may own threads, so from then on it stays.
    Arena lifetime = Arena.ofShared();
    LibrarySearch.Loader loader = name -> load(name, lifetime);
    Loaded library;
    CudaVersion version;
    try {
      library = find(loader);
      version = vet(library);
    } catch (UnusableException | RuntimeException e) {
      lifetime.close();
      throw e;
    }
    Companions.loadForDriver(library.location(), loader);
    Rehearsal.startOnce(this); // Any sooner, and it slows the linking above.
    require(library, "cuInit", 0);
    if (query(library, "cuDeviceGetCount") == 0) {
      throw Diagnosis.noDevices();
    }
    return bind(library.symbols(), version);
  }

  private static Loaded find(LibrarySearch.Loader loader) throws UnusableException {
    LibrarySearch.Result result = LibrarySearch.ofThisProcess().find(NvidiaLibrary.DRIVER, loader);
    if (result.unloadable().isPresent()) {
      throw Diagnosis.notLoadable(result.unloadable().get());
    }
    if (result.loaded().isEmpty()) {
      throw Diagnosis.notFound(result.tried());
    }
    return result.loaded().get();
  }

  private CudaVersion vet(Loaded library) throws UnusableException {
    CudaVersion version = CudaVersion.ofEncoded(query(library, "cuDriverGetVersion"));
    if (version.compareTo(Diagnosis.OLDEST_SUPPORTED) < 0) {
      throw Diagnosis.tooOld(library.location(), version);
    }
    List<String> absent = new ArrayList<>();
    for (String symbol : requiredSymbols()) {
      if (library.symbols().find(symbol).isEmpty()) {
        absent.add(symbol);
      }
    }
    if (!absent.isEmpty()) {
      throw Diagnosis.incomplete(library.location(), absent);
    }
    return version;
  }

  private int query(Loaded library, String function) throws UnusableException {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment answer = arena.allocate(JAVA_INT);
      require(library, function, answer.address());
      return answer.get(JAVA_INT, 0);
    }
  }

  MethodHandle linkOneArgument() {
    return link(FunctionDescriptor.of(JAVA_INT, JAVA_LONG));
  }

  private void require(Loaded library, String function, long argument) throws UnusableException {
    MemorySegment address = library.symbols().find(function).orElse(null);
    if (address == null) {
      throw Diagnosis.incomplete(library.location(), List.of(function));
    }
    MethodHandle handle = linkOneArgument();
    int code;
    try {
      code = (int) handle.invokeExact(address, argument);
    } catch (Throwable e) {
      throw new UndeclaredThrowableException(e);
    }
    if (code != 0) {
      throw Diagnosis.refused(library.location(), function, code);
    }
  }
}
