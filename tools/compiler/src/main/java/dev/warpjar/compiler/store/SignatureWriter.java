package dev.warpjar.compiler.store;

import dev.warpjar.compiler.signature.AreaInterface;
import dev.warpjar.compiler.signature.CType;
import dev.warpjar.compiler.signature.Member;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Stores an area's interface. Each compound type gets a label, in a row above its first use. */
final class SignatureWriter {

  private final Rows rows = new Rows(Format.SIGNATURES);
  private final Map<CType, String> labels = new HashMap<>();

  private SignatureWriter() {}

  static byte[] write(AreaInterface area) {
    SignatureWriter writer = new SignatureWriter();
    for (AreaInterface.Kernel k : area.kernels()) {
      writer.withMembers(
          k.parameters(), "kernel", k.entry(), k.namespace(), k.name(), k.doc(), k.javaName());
    }
    for (AreaInterface.Variable v : area.variables()) {
      writer.withMembers(
          List.of(v.declaration()),
          "variable",
          v.symbol(),
          v.namespace(),
          v.readOnly(),
          v.doc(),
          v.foreign());
    }
    for (AreaInterface.Constant c : area.constants()) {
      writer.rows.add("value", c.name(), writer.label(c.type()), c.bits(), c.doc());
    }
    area.targets().forEach((key, type) -> writer.rows.add("target", key, writer.label(type)));
    return writer.rows.toBytes();
  }

  private void withMembers(List<Member> members, Object... head) {
    members.forEach(member -> label(member.type()));
    rows.add(head);
    for (Member m : members) {
      rows.add("member", m.name(), m.spelling(), label(m.type()), m.offset(), m.nullable());
    }
  }

  private String label(CType type) {
    String known = labels.get(type);
    if (known != null) {
      return known;
    }
    String label = type instanceof CType.Scalar ? type.toString() : "#" + labels.size();
    labels.put(type, label);
    switch (type) {
      case CType.Scalar _ -> {}
      case CType.Pointer p ->
          rows.add(
              "pointer",
              label,
              p.pointee(),
              p.element().map(Object::toString).orElse("none"),
              p.alignment(),
              p.target());
      case CType.Array a -> rows.add("array", label, label(a.element()), a.length());
      case CType.Struct s ->
          withMembers(s.fields(), "struct", label, s.name(), s.sizeBytes(), s.doc(), s.inHeader());
      case CType.Enumeration e -> {
        rows.add("enum", label, e.name(), e.base(), e.doc(), e.inHeader());
        e.constants().forEach(constant -> rows.add("constant", constant.name(), constant.value()));
      }
    }
    return label;
  }
}
