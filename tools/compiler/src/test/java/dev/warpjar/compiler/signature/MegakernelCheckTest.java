package dev.warpjar.compiler.signature;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.warpjar.compiler.signature.MegakernelInterface.Condition;
import dev.warpjar.compiler.signature.MegakernelInterface.Phase;
import dev.warpjar.compiler.signature.MegakernelInterface.Scratch;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class MegakernelCheckTest {
  private int threads = 512;
  private List<Scratch> scratch = List.of();
  private Optional<Condition> condition = Optional.empty();

  private static Phase phase(String name, String... after) {
    return new Phase(name, "", List.of(after), List.of(), false);
  }

  private void refuses(String cause, Phase... phases) {
    Member state = new Member("state", "int", CType.Scalar.I32, 0, false);
    var megakernel =
        new MegakernelInterface(
            "m", "", state, threads, scratch, List.of(phases), condition, "", "");
    assertThatThrownBy(new MegakernelCheck(megakernel)::run).hasMessageContaining(cause);
  }

  @Test
  void namesOnlyThePhasesOnACycle() {
    refuses("cycle, b after c after b:", phase("a", "b"), phase("b", "c"), phase("c", "b"));
    refuses("cycle, a after a:", phase("a", "a"));
  }

  @Test
  void refusesWhatIsMissing() {
    refuses("has no phase");
    refuses("puts a after z, which is not one of its phases", phase("a", "z"));
  }

  @Test
  void refusesUselessScratch() {
    scratch = List.of(new Scratch("s", 4, 0, -4));
    refuses("gives scratch s no size, or a negative one", phase("a"));
    scratch = List.of(new Scratch("s", 4, 0, 0));
    refuses("no phase that uses scratch s", phase("a"));
    scratch = Collections.nCopies(13, scratch.getFirst());
    refuses("more than 12 scratch buffers", phase("a"));
  }

  @Test
  void refusesPartOfAWarpAndTwoWaysToStop() {
    threads = 100;
    refuses("threads(100)", phase("a"));
    condition = Optional.of(new Condition("done", List.of()));
    refuses("both until() and votes()", new Phase("a", "", List.of(), List.of(), true));
  }
}
