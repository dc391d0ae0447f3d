package dev.warpjar.ptx.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.warpjar.ptx.PtxSyntaxException;
import dev.warpjar.ptx.syntax.PtxFunction;
import dev.warpjar.ptx.syntax.PtxModule;
import dev.warpjar.ptx.syntax.Variable;

/** Any text gives a usable tree, or a syntax error at a place within the text. */
public final class PtxTarget {
  private PtxTarget() {}

  /** Jazzer's entry point. */
  public static void fuzzerTestOneInput(byte[] bytes) {
    String text = new String(bytes, UTF_8);
    try {
      PtxModule module = PtxModule.parse(text);
      var _ = module.kernels().stream().map(PtxFunction::signature).toList();
      if (module.variables().stream().mapToLong(Variable::sizeBytes).anyMatch(n -> n > 1L << 48)) {
        throw new AssertionError("a variable is beyond the stated limit");
      }
    } catch (PtxSyntaxException e) {
      String[] lines = text.split("\r\n|\r|\n", -1);
      if (e.line() < 1
          || e.line() > lines.length
          || e.column() < 1
          || e.column() > lines[e.line() - 1].length() + 1) {
        throw new AssertionError("the error is placed outside the text", e);
      }
    }
  }
}
