package dev.warpjar.backend.fake.differential;

import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * An instruction to try, with any that prepare it, as PTX with holes for its operands: {@code <f32}
 * is an input, {@code >f32} an output, and {@code <f16x2:mid*4} four inputs from a {@link Range}.
 * {@link FormKernel} lists the registers that a form may name besides.
 */
record Form(String text, Tolerance tolerance) {
  private static final Pattern HOLE = Pattern.compile("([<>])(\\w+(?::\\w+)?)(?:\\*(\\d))?");

  List<Operand> inputs() {
    return operands("<");
  }

  List<Operand> outputs() {
    return operands(">");
  }

  /** Returns how many threads run the form, each with operands of its own. */
  int cases() {
    boolean matrix = text.contains("mma") || text.contains("matrix");
    return matrix || (usesScratch() && inputs().size() < 2) ? 256 : 2048;
  }

  boolean usesScratch() {
    return text.contains("%global") || usesShared();
  }

  boolean usesShared() {
    return text.contains("%shared") || text.contains("%generic");
  }

  /** Returns the instructions' names without their modifiers, such as {@code add}. */
  Stream<String> opcodes() {
    return Arrays.stream(text.split("; "))
        .map(statement -> statement.replaceFirst("^@\\S+ ", "").replaceFirst("[. ].*", ""));
  }

  /** Returns the PTX, with each hole filled by a register for its direction: {@code <} or not. */
  String fill(Function<Boolean, String> nextRegister) {
    return HOLE.matcher(text)
        .replaceAll(
            hole ->
                Matcher.quoteReplacement(
                    Stream.generate(() -> nextRegister.apply(hole.group(1).equals("<")))
                        .limit(count(hole))
                        .collect(Collectors.joining(", "))));
  }

  private List<Operand> operands(String direction) {
    return HOLE.matcher(text)
        .results()
        .filter(hole -> hole.group(1).equals(direction))
        .flatMap(hole -> Collections.nCopies(count(hole), Operand.parse(hole.group(2))).stream())
        .toList();
  }

  private static int count(MatchResult hole) {
    return hole.group(3) == null ? 1 : Integer.parseInt(hole.group(3));
  }
}
