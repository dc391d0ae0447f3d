/** JUnit 5 support for testing kernels. */
module dev.warpjar.junit {
  requires transitive dev.warpjar;
  requires transitive org.junit.jupiter.api;
  requires transitive org.junit.jupiter.params;
  requires dev.warpjar.backend.fake;
  requires static org.jspecify;

  exports dev.warpjar.junit;

  opens dev.warpjar.junit to
      org.junit.platform.commons;
}
