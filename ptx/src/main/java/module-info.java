/** PTX vocabulary and text: targets, signatures, the syntax tree and the area manifest. */
@SuppressWarnings("module") // The qualified exports name modules that are built later.
module dev.warpjar.ptx {
  requires static org.jspecify;

  exports dev.warpjar.ptx;
  exports dev.warpjar.ptx.headers to
      dev.warpjar,
      dev.warpjar.compiler;
  exports dev.warpjar.ptx.manifest to
      dev.warpjar,
      dev.warpjar.backend.common,
      dev.warpjar.backend.fake,
      dev.warpjar.cli,
      dev.warpjar.compiler;
  exports dev.warpjar.ptx.report to
      dev.warpjar,
      dev.warpjar.backend.fake,
      dev.warpjar.compiler;
  exports dev.warpjar.ptx.syntax to
      dev.warpjar,
      dev.warpjar.backend.fake,
      dev.warpjar.cli,
      dev.warpjar.compiler;
}
