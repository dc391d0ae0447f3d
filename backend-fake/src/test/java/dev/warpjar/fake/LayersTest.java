package dev.warpjar.fake;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.library.dependencies.SliceAssignment;
import com.tngtech.archunit.library.dependencies.SliceIdentifier;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class LayersTest {
  private static final String ROOT = "dev.warpjar.backend.fake.";
  private static final List<String> LAYERS =
      List.of(
          "decode",
          "compute",
          "program",
          "memory",
          "code",
          "machine",
          "schedule",
          "link",
          "effect",
          "check",
          "count",
          "driver");
  private static final JavaClasses CLASSES =
      new ClassFileImporter()
          .importUrl(FakeBackend.class.getProtectionDomain().getCodeSource().getLocation());

  private static void assertNoUse(String layer, Stream<String> others) {
    noClasses()
        .that()
        .resideInAPackage(ROOT + layer + "..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(others.map(other -> ROOT + other + "..").toArray(String[]::new))
        .check(CLASSES);
  }

  @Test
  void eachPackageUsesOnlyThoseBeforeIt() {
    for (int i = 0; i < LAYERS.size() - 1; i++) {
      assertNoUse(LAYERS.get(i), LAYERS.stream().skip(i + 1));
    }
  }

  @Test
  void theChecksKnowNeitherTheScheduleNorAnyInstruction() {
    assertNoUse("check", Stream.of("compute", "schedule", "link", "effect"));
  }

  @Test
  void noClassesOfTheMachineOrItsObserversFormACycle() {
    slices().assignedFrom(new TopLevelClasses()).should().beFreeOfCycles().check(CLASSES);
  }

  private static final class TopLevelClasses implements SliceAssignment {
    @Override
    public SliceIdentifier getIdentifierOf(JavaClass type) {
      return type.getPackageName().matches(ROOT + "(code|machine|schedule|check|check.value)")
          ? SliceIdentifier.of(type.getName().replaceFirst("\\$.*", ""))
          : SliceIdentifier.ignore();
    }

    @Override
    public String getDescription() {
      return "top-level classes";
    }
  }
}
