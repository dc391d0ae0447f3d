package dev.warpjar;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.net.URL;
import java.util.List;
import org.junit.jupiter.api.Test;

class LayersTest {
  private static final List<String> LAYERS =
      List.of(
          "dev.warpjar.model",
          "dev.warpjar.area",
          "dev.warpjar.spi..",
          "dev.warpjar.runtime.context",
          "dev.warpjar.runtime.stream",
          "dev.warpjar.runtime.memory",
          "dev.warpjar.runtime.copy",
          "dev.warpjar.runtime.launch",
          "dev.warpjar.runtime.graph",
          "dev.warpjar.runtime",
          "dev.warpjar",
          "dev.warpjar.megakernel..");

  @Test
  void eachPackageUsesOnlyThoseBeforeIt() {
    URL main = Device.class.getProtectionDomain().getCodeSource().getLocation();
    JavaClasses classes = new ClassFileImporter().importUrl(main);
    for (int i = 0; i < LAYERS.size() - 1; i++) {
      noClasses()
          .that()
          .resideInAPackage(LAYERS.get(i))
          .should()
          .dependOnClassesThat()
          .resideInAnyPackage(LAYERS.subList(i + 1, LAYERS.size()).toArray(String[]::new))
          .check(classes);
    }
  }
}
