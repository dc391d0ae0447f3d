package dev.warpjar.backend.ffm;

import dev.warpjar.backend.common.LibrarySearch;
import dev.warpjar.backend.common.NvidiaLibrary;
import dev.warpjar.spi.toolkit.ProfilerMarks;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Ranges for Nsight's timelines. The library is looked for once, at the first range. */
public final class Nvtx implements ProfilerMarks {
  private record Functions(MemorySegment start, MemorySegment end) {}

  private volatile boolean searched;
  private volatile @Nullable Functions found;

  /** Called by {@link java.util.ServiceLoader}. */
  public Nvtx() {}

  @Override
  public long startRange(String name) {
    Functions functions = functions();
    if (functions == null) {
      return 0;
    }
    try (Arena arena = Arena.ofConfined()) {
      return Downcall.invoke(functions.start, arena.allocateFrom(name).address());
    }
  }

  @Override
  public void endRange(long range) {
    Functions functions = functions();
    if (functions != null) {
      Downcall.invoke(functions.end, range);
    }
  }

  private @Nullable Functions functions() {
    if (!searched) {
      found = search().orElse(null);
      searched = true;
    }
    return found;
  }

  private static Optional<Functions> search() {
    try {
      return LibrarySearch.ofThisProcess()
          .find(NvidiaLibrary.NVTX, Installation.loader(Arena.global()))
          .loaded()
          .map(LibrarySearch.Loaded::symbols)
          .flatMap(Nvtx::bind);
    } catch (IllegalCallerException noNativeAccess) {
      return Optional.empty();
    }
  }

  private static Optional<Functions> bind(SymbolLookup symbols) {
    return symbols
        .find("nvtxRangeStartA")
        .flatMap(start -> symbols.find("nvtxRangeEnd").map(end -> new Functions(start, end)));
  }
}
