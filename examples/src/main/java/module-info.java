/** Programs built on Warpjar's public API. */
module dev.warpjar.examples {
  requires dev.warpjar;
  requires info.picocli;
  requires static org.jspecify;

  opens dev.warpjar.examples to
      info.picocli;
}
