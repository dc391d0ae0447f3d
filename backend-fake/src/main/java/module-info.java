import dev.warpjar.fake.FakeBackend;
import dev.warpjar.spi.Backend;

/** A simulated GPU that executes PTX and finds bugs in kernels. */
module dev.warpjar.backend.fake {
  requires transitive dev.warpjar;
  requires static org.jspecify;

  exports dev.warpjar.fake;

  provides Backend with
      FakeBackend;
}
