/** Compiles CUDA sources into areas and Java classes. */
@SuppressWarnings("module") // The qualified export names a module that is built later.
module dev.warpjar.compiler {
  requires transitive dev.warpjar.ptx;
  requires java.compiler;
  requires static org.jspecify;

  exports dev.warpjar.compiler;
  exports dev.warpjar.compiler.model;
  exports dev.warpjar.compiler.command to
      dev.warpjar.cli;
}
