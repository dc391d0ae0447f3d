package dev.warpjar.benchmarks.request;

import dev.warpjar.benchmarks.Cxx;
import dev.warpjar.benchmarks.Trial;
import java.lang.foreign.Arena;
import java.nio.file.Path;

/** The floor: the driver called from {@code requests.cpp}. */
record CxxRival(Cxx library, Path moduleFile, Style style) implements Rival {
  /** In the order of the enum in C++, which describes them. */
  enum Style {
    NAIVE,
    CAREFUL,
    MAPPED
  }

  @Override
  @SuppressWarnings("EnumOrdinal")
  public Trial trial(Load load, int elements) {
    try (Arena arena = Arena.ofConfined()) {
      long file = arena.allocateFrom(moduleFile.toString()).address();
      long callers =
          library.call(
              "new_callers", file, style.ordinal(), elements, load.platformThreads(), load.streams);
      return library.trial(load == Load.ONE_CALLER ? "send_alone" : "send_together", callers);
    }
  }
}
