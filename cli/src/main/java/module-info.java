/** The {@code warpjar} command. */
module dev.warpjar.cli {
  requires dev.warpjar;
  requires dev.warpjar.backend.fake;
  requires dev.warpjar.compiler;
  requires dev.warpjar.tck;
  requires info.picocli;
  requires static org.jspecify;

  opens dev.warpjar.cli to
      info.picocli;
  opens dev.warpjar.cli.run to
      info.picocli;
}
