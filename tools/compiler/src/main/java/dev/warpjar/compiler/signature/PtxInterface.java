package dev.warpjar.compiler.signature;

import dev.warpjar.compiler.signature.CType.Scalar;
import dev.warpjar.ptx.syntax.MangledName;
import dev.warpjar.ptx.syntax.PtxModule;
import dev.warpjar.ptx.syntax.Variable;
import java.util.List;

/** Makes an interface of what PTX alone says. */
public final class PtxInterface {
  private PtxInterface() {}

  public static AreaInterface of(PtxModule module) {
    List<AreaInterface.Kernel> kernels =
        module.kernels().stream()
            .filter(f -> !MangledName.parse(f.name()).isToolkits())
            .map(f -> AreaInterface.Kernel.of(f.signature()))
            .toList();
    return new AreaInterface(
        kernels,
        module.variables().stream()
            .filter(v -> v.space().equals("global") || v.space().equals("const"))
            // The names with a dollar are the compiler's own, such as those of string literals.
            .filter(v -> !v.isExtern() && v.sizeBytes() > 0 && !v.name().contains("$"))
            .filter(v -> !MangledName.parse(v.name()).isToolkits())
            .map(PtxInterface::variable)
            .toList());
  }

  private static AreaInterface.Variable variable(Variable ptx) {
    Scalar element =
        switch (ptx.type()) {
          case "f16" -> Scalar.F16;
          case "f32" -> Scalar.F32;
          case "f64" -> Scalar.F64;
          default -> Scalar.integer(Variable.bytesOf(ptx.type()), true).orElse(Scalar.U8);
        };
    long length = ptx.sizeBytes() / element.sizeBytes();
    boolean single = length == 1 && ptx.dimensions().isEmpty();
    MangledName name = MangledName.parse(ptx.name());
    Member member =
        new Member(
            name.simpleName(),
            "." + ptx.type() + (single ? "" : "[" + length + "]"),
            single ? element : new CType.Array(element, length),
            0,
            false);
    return new AreaInterface.Variable(ptx.name(), name.namespace(), member, false, "", false);
  }
}
