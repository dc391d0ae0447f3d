/** A simulated GPU that executes PTX and finds bugs in kernels. */
module dev.warpjar.backend.fake {
  requires transitive dev.warpjar;
  requires static org.jspecify;
}
