/** The {@code warpjar} command. */
module dev.warpjar.cli {
  requires com.google.gson;
  requires dev.warpjar;
  requires dev.warpjar.backend.fake;
  requires dev.warpjar.compiler;
  requires dev.warpjar.tck;
  requires dev.warpjar.blas;
  requires info.picocli;
  requires java.logging;
  requires static org.jspecify;

  opens dev.warpjar.cli.doctor to
      com.google.gson,
      info.picocli;
  opens dev.warpjar.cli to
      info.picocli;
  opens dev.warpjar.cli.run to
      info.picocli;
}
