package dev.warpjar.backend.ffm;

import dev.warpjar.backend.common.LibcudaBackend;
import dev.warpjar.ptx.CudaVersion;
import dev.warpjar.spi.Driver;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.util.List;

/** The preferred backend: it needs nothing but the driver's own library. */
public final class FfmBackend extends LibcudaBackend {
  /** Called by {@link java.util.ServiceLoader}. */
  public FfmBackend() {}

  @Override
  public String name() {
    return "ffm";
  }

  @Override
  public int priority() {
    return 100;
  }

  @Override
  @SuppressWarnings("restricted")
  protected SymbolLookup load(String library, Arena arena) {
    return SymbolLookup.libraryLookup(library, arena);
  }

  @Override
  @SuppressWarnings("restricted")
  protected MethodHandle link(FunctionDescriptor signature) {
    return Linker.nativeLinker().downcallHandle(signature);
  }

  @Override
  protected void rehearse() {
    Downcall.prepare();
  }

  @Override
  protected List<String> requiredSymbols() {
    return DriverSymbol.requiredNames();
  }

  @Override
  protected Driver bind(SymbolLookup symbols, CudaVersion version) {
    return new FfmDriver(new Libcuda(symbols), version);
  }

  @Override
  protected String nativeModules() {
    return "dev.warpjar.backend.ffm";
  }
}
