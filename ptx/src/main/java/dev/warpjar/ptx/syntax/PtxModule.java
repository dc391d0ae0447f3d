package dev.warpjar.ptx.syntax;

import dev.warpjar.ptx.PtxTier;
import dev.warpjar.ptx.PtxVersion;
import java.util.List;
import java.util.Map;

/**
 * One PTX file. Debug sections are checked for balance and dropped.
 *
 * @param isDebug whether the target has the {@code debug} option, as after {@code nvcc -G}
 * @param functions kernels and device functions, declarations included, in the order of the text
 * @param aliases the function that each {@code .alias} stands for
 * @param files the path of each {@code .file} number
 */
public record PtxModule(
    PtxVersion isa,
    PtxTier target,
    boolean isDebug,
    int addressBits,
    List<Variable> variables,
    List<PtxFunction> functions,
    Map<String, String> aliases,
    Map<Integer, String> files) {
  /** The longest text that is parsed. */
  public static final int MAX_CHARACTERS = 1 << 28;

  /** The deepest nesting of blocks, lists and expressions. */
  public static final int MAX_NESTING = 200;

  /**
   * Parses in time and memory linear in the text.
   *
   * @throws dev.warpjar.ptx.PtxSyntaxException if it is not PTX or is beyond a limit
   */
  public static PtxModule parse(String text) {
    return new ModuleParser(new Lexer(text)).module();
  }

  /** Returns the entries that have a body. */
  public List<PtxFunction> kernels() {
    return functions.stream().filter(f -> f.isKernel() && f.isDefined()).toList();
  }
}
