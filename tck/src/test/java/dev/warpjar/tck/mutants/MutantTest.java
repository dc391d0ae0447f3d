package dev.warpjar.tck.mutants;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.fail;

import dev.warpjar.tck.run.Requirement;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/**
 * The kit catches each mechanical mistake, and names the call, unless {@link Survivors} says why it
 * cannot. This tries one mutant of each method. {@code -Dmutants=all} tries all, and {@code
 * -Dmutants=REGEX} those whose names contain a match.
 */
@Tag("slow")
class MutantTest {
  private static final List<Mutant> ALL = Mutant.all();
  private static final String WANTED = System.getProperty("mutants");

  private static Trial alone;
  private static Trial besideNvidia;

  @BeforeAll
  static void withoutAMistakeNoRuleFails() {
    List<Requirement> rules = Requirement.all().stream().filter(Requirement::isBackends).toList();
    alone = new Trial(false, rules.stream());
    besideNvidia = new Trial(true, rules.stream().filter(rule -> !alone.runs(rule)));
  }

  @TestFactory
  Stream<DynamicTest> eachMutantIsCaughtOrExcused() {
    return chosen().stream()
        .map(mutant -> DynamicTest.dynamicTest(mutant.toString(), () -> judge(mutant)));
  }

  private static List<Mutant> chosen() {
    if (WANTED == null) {
      return sample();
    }
    Predicate<String> wanted = Pattern.compile(WANTED.equals("all") ? "" : WANTED).asPredicate();
    List<Mutant> chosen = ALL.stream().filter(mutant -> wanted.test(mutant.toString())).toList();
    assertThat(chosen).as("the mutants that match " + WANTED).isNotEmpty();
    return chosen;
  }

  /**
   * Leaves out the slow ones: the survivors, and those that only 4 GiB of pinned memory or ptxas
   * show.
   */
  private static List<Mutant> sample() {
    List<Mutant> shuffled = new ArrayList<>(ALL);
    Collections.shuffle(shuffled, new SplittableRandom(1));
    Set<Method> sampled = new HashSet<>();
    return shuffled.stream()
        .filter(mutant -> Survivors.excuseOf(mutant).isEmpty())
        .filter(
            mutant ->
                !mutant
                    .toString()
                    .matches(".*(To(Device|Host)|Pinned): .* cut short|.*acceptsCubins.*"))
        .filter(mutant -> sampled.add(mutant.method()))
        .toList();
  }

  private static void judge(Mutant mutant) {
    Optional<Survivors.Excuse> excuse = Survivors.excuseOf(mutant);
    Optional<Trial.Catch> caught = alone.hunt(mutant);
    if (excuse.isPresent()) {
      assertThat(caught).as("%s is excused, but", mutant).isEmpty();
      if (!excuse.get().caughtBesideNvidia()) {
        return;
      }
      caught = besideNvidia.hunt(mutant);
    }
    Trial.Catch found =
        caught.orElseGet(() -> fail(mutant + " survives. Add a rule, or an excuse."));
    assertThat(found.namesCall())
        .as("%s fails a rule that does not name it: %s", mutant, found)
        .isTrue();
  }

  @Test
  void eachExcuseIsNeeded() {
    assertThat(Survivors.ALL).allMatch(excuse -> ALL.stream().anyMatch(excuse::covers));
  }

  /** Such a mutant also reports its refusals late, which other rules would catch. */
  @Test
  void whatIsKeptPastALaunchIsCaughtForThatReason() {
    Trial copying = new Trial(false, Requirement.find("5.6").stream());
    assertThat(
            ALL.stream()
                .filter(
                    mutant ->
                        mutant.what().matches("launch.(grid.x|block.x|sharedBytes|values) kept.*")))
        .hasSizeGreaterThan(10)
        .allSatisfy(mutant -> assertThat(copying.hunt(mutant)).as(mutant.toString()).isPresent());
  }
}
