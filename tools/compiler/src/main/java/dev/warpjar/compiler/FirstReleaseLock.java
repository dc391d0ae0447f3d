package dev.warpjar.compiler;

import dev.warpjar.compiler.model.BuildException;
import dev.warpjar.compiler.model.BuildLog;
import dev.warpjar.compiler.signature.AreaInterface;
import dev.warpjar.compiler.signature.CType;
import dev.warpjar.compiler.signature.MegakernelInterface;
import java.util.Set;
import java.util.TreeSet;

/** Says what a lock of version 1 lacks. It stays current, and generates what it did. */
final class FirstReleaseLock {
  private FirstReleaseLock() {}

  static void check(String area, AreaInterface signatures, int bindings, BuildLog log) {
    if (!signatures.fromFirstRelease()) {
      return;
    }
    if (bindings > 1) {
      throw new BuildException(
          "bindings %s need more than the lock of area %s has, which release 0.1.0 wrote: lock the kernels again on a machine with nvcc, or keep bindings 1"
              .formatted(bindings, area));
    }
    Set<String> additions = new TreeSet<>();
    for (AreaInterface.Kernel kernel : MegakernelInterface.ordinary(signatures.kernels())) {
      kernel.parameters().forEach(parameter -> addPointees(parameter.type(), additions));
      if (kernel.name().contains("<")) {
        additions.add("a family for " + kernel.name().replaceFirst("<.*", ""));
      }
    }
    MegakernelInterface.among(signatures.kernels())
        .forEach(each -> addPointees(each.state().type(), additions));
    signatures.variables().forEach(each -> addPointees(each.declaration().type(), additions));
    if (!additions.isEmpty()) {
      log.info(
          "The lock of area %s is from release 0.1.0, and still current. Locking it again would add %s."
              .formatted(area, String.join(", ", additions)));
    }
  }

  private static void addPointees(CType type, Set<String> additions) {
    switch (type.innermost()) {
      case CType.Pointer pointer
          when pointer.element().isEmpty() && !pointer.pointee().equals("void") ->
          additions.add("a record for " + pointer.pointee());
      case CType.Struct struct ->
          struct.fields().forEach(field -> addPointees(field.type(), additions));
      default -> {}
    }
  }
}
