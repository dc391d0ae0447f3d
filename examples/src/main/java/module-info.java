/** Programs built on Warpjar's public API. */
@SuppressWarnings("requires-automatic")
module dev.warpjar.examples {
  requires com.drew.metadata;
  requires dev.warpjar;
  requires dev.warpjar.algorithms;
  requires dev.warpjar.blas;
  requires info.picocli;
  requires java.desktop;
  requires org.apache.arrow.memory.core;
  requires org.apache.arrow.memory.unsafe;
  requires org.apache.arrow.vector;
  requires dev.warpjar.backend.fake;
  requires static org.jspecify;

  provides dev.warpjar.spi.Backend with
      dev.warpjar.examples.tracing.TracingBackend;

  opens dev.warpjar.examples to
      info.picocli;
  opens dev.warpjar.examples.bfs to
      info.picocli;
  opens dev.warpjar.examples.edges to
      info.picocli;
  opens dev.warpjar.examples.groupby to
      info.picocli;
  opens dev.warpjar.examples.knn to
      info.picocli;
  opens dev.warpjar.examples.pages to
      info.picocli;
  opens dev.warpjar.examples.transpose to
      info.picocli;
  opens dev.warpjar.examples.saxpy to
      info.picocli;
}
