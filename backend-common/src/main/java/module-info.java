/** What the two backends on NVIDIA's driver share. It needs no native access of its own. */
@SuppressWarnings("module") // The qualified export names modules that are built later.
module dev.warpjar.backend.common {
  requires transitive dev.warpjar;
  requires static jdk.jfr;
  requires static org.jspecify;

  exports dev.warpjar.backend.common to
      dev.warpjar.backend.ffm,
      dev.warpjar.backend.jcuda;
}
