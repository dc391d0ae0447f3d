package dev.warpjar.benchmarks.runtime;

import dev.warpjar.benchmarks.Cxx;
import dev.warpjar.benchmarks.Trial;
import java.lang.foreign.Arena;
import java.nio.file.Path;

/** The floor: the driver called from {@code floor.cpp}. */
final class CxxContender implements Contender {
  private final Cxx library;
  private final long state;

  CxxContender(Cxx library, Path moduleFile) {
    this.library = library;
    try (Arena arena = Arena.ofConfined()) {
      long file = arena.allocateFrom(moduleFile.toString()).address();
      state = library.call("open_floor", file, Work.ELEMENTS, Work.THREADS, Work.GRAPH_NODES);
    }
  }

  @Override
  public Trial prepare(Work work, int bytes) {
    return library.trial(work.function(), state, bytes);
  }

  /** The library ends the process, and says why, if it finds a wrong result. */
  @Override
  public void verify() {
    library.call("verify", state);
  }

  /** Its device memory goes with the process. */
  @Override
  public void close() {}
}
