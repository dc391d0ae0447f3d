package dev.warpjar.compiler;

import dev.warpjar.compiler.model.BuildException;
import java.nio.file.Path;
import java.util.SortedMap;

/** The PTX that a compilation gave, for users of other CUDA bindings. */
public sealed interface PtxOutput permits CompiledPtx {
  /** Returns the text of each file by its name, such as {@code vectors.sm_75.ptx}. */
  SortedMap<String, String> files();

  /**
   * Writes one Java source with a string constant for each file, such as {@code VECTORS_SM_75}. The
   * class is named after the file, and lies in the build's package. The PTX may be of any length.
   *
   * @throws BuildException if the file's name is not that of a Java class, or it cannot be written
   */
  void write(Path path);
}
