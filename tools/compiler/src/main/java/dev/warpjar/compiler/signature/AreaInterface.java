package dev.warpjar.compiler.signature;

import dev.warpjar.compiler.signature.CType.Scalar;
import dev.warpjar.ptx.KernelParameter;
import dev.warpjar.ptx.KernelParameter.Kind;
import dev.warpjar.ptx.KernelSignature;
import dev.warpjar.ptx.syntax.MangledName;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * All that an area's Java class is generated from.
 *
 * @param targets what pointers point to, by their keys. A pointer whose key is absent is opaque
 * @param fromFirstRelease whether it comes from a lock of version 1, which has no targets
 */
public record AreaInterface(
    List<Kernel> kernels,
    List<Variable> variables,
    List<Constant> constants,
    Map<String, CType> targets,
    boolean fromFirstRelease) {
  public AreaInterface(List<Kernel> kernels, List<Variable> variables) {
    this(kernels, variables, List.of(), Map.of(), false);
  }

  /**
   * A {@code __global__} function.
   *
   * @param entry its name in PTX
   * @param namespace such as {@code a::b}, or empty
   * @param name its C++ name, with any template arguments
   * @param javaName the name that its author has chosen, or empty. It ends in {@code <>} if the
   *     template's arguments are to follow
   */
  public record Kernel(
      String entry,
      String namespace,
      String name,
      String doc,
      List<Member> parameters,
      String javaName) {

    /** Makes do with what PTX says. */
    public static Kernel of(KernelSignature ptx) {
      List<Member> parameters = new ArrayList<>();
      for (KernelParameter parameter : ptx.parameters()) {
        String name = parameter.name().replace(ptx.name() + "_param_", "arg");
        boolean nullable = parameter.kind() == Kind.POINTER;
        parameters.add(new Member(name, parameter.typeName(), typeOf(parameter), 0, nullable));
      }
      MangledName name = MangledName.parse(ptx.name());
      return new Kernel(ptx.name(), name.namespace(), name.simpleName(), "", parameters, "");
    }

    private static CType typeOf(KernelParameter parameter) {
      int bytes = parameter.sizeBytes();
      if (parameter.kind() == Kind.POINTER) {
        return new CType.Pointer("void", Optional.empty(), 1);
      } else if (parameter.kind() == Kind.FLOAT) {
        return bytes == 2 ? Scalar.F16 : bytes == 4 ? Scalar.F32 : Scalar.F64;
      } else if (!parameter.typeName().matches("\\.[bsu](8|16|32|64)")) {
        return CType.Array.ofBytes(bytes);
      }
      return bytes == 8 ? Scalar.WORD : Scalar.integer(bytes, true).orElseThrow();
    }

    public String qualifiedName() {
      return namespace.isEmpty() ? name : namespace + "::" + name;
    }

    /** Returns PTX's signature with this kernel's names and types. */
    public KernelSignature describe(KernelSignature ptx) {
      List<KernelParameter> described = new ArrayList<>();
      for (int i = 0; i < parameters.size(); i++) {
        Member member = parameters.get(i);
        KernelParameter layout = ptx.parameters().get(i);
        described.add(
            new KernelParameter(
                member.name(),
                member.spelling(),
                member.spelling().equals(layout.typeName()) ? layout.kind() : kindOf(member.type()),
                layout.sizeBytes(),
                layout.alignmentBytes()));
      }
      return new KernelSignature(entry, described);
    }

    private static Kind kindOf(CType type) {
      return switch (type) {
        case Scalar.F32, Scalar.F64 -> Kind.FLOAT;
        case Scalar.F16, Scalar.BF16, Scalar.E4M3, Scalar.E5M2, Scalar.E8M0 -> Kind.BYTES;
        case Scalar _, CType.Enumeration _ -> Kind.INTEGER;
        case CType.Pointer _ -> Kind.POINTER;
        case CType.Array _, CType.Struct _ -> Kind.BYTES;
      };
    }
  }

  /**
   * A {@code __device__} or {@code __constant__} variable.
   *
   * @param symbol its name in PTX
   * @param foreign whether a library's header declares it
   */
  public record Variable(
      String symbol,
      String namespace,
      Member declaration,
      boolean readOnly,
      String doc,
      boolean foreign) {}

  /** A value that a comment has chosen for Java. A float is given by its bits. */
  public record Constant(String name, CType type, long bits, String doc) {}

  public Optional<CType> targetOf(CType.Pointer pointer) {
    return Optional.ofNullable(targets.get(pointer.target()));
  }

  public Optional<Kernel> kernel(String entry) {
    return kernels.stream().filter(kernel -> kernel.entry().equals(entry)).findFirst();
  }
}
