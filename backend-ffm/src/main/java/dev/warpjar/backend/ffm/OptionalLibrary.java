package dev.warpjar.backend.ffm;

import dev.warpjar.spi.libcuda.LibrarySearch;
import dev.warpjar.spi.libcuda.NvidiaLibrary;
import java.lang.foreign.Arena;
import java.lang.foreign.SymbolLookup;

/** Loads one of the toolkit's libraries for the life of the process. */
final class OptionalLibrary {
  private OptionalLibrary() {}

  /** Throws {@link IllegalCallerException} if the JVM denies native access. */
  @SuppressWarnings("restricted")
  static LibrarySearch.Result find(NvidiaLibrary library) {
    return LibrarySearch.ofThisProcess()
        .find(library, location -> SymbolLookup.libraryLookup(location, Arena.global()));
  }
}
