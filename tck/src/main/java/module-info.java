/** The backend specification as JUnit 5 tests. */
@SuppressWarnings("module") // The command line is built after this module.
module dev.warpjar.tck {
  requires transitive dev.warpjar;
  requires transitive org.junit.jupiter.api;
  requires java.xml;
  requires static org.jspecify;

  exports dev.warpjar.tck;
  exports dev.warpjar.tck.run to
      dev.warpjar.cli;
}
