package dev.warpjar.compiler.store;

import dev.warpjar.compiler.signature.AreaInterface;
import dev.warpjar.compiler.signature.AreaInterface.Kernel;
import dev.warpjar.compiler.signature.AreaInterface.Variable;
import dev.warpjar.compiler.signature.CType;
import dev.warpjar.compiler.signature.CType.Enumeration;
import dev.warpjar.compiler.signature.CType.Scalar;
import dev.warpjar.compiler.signature.Member;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** Reads what {@link SignatureWriter} wrote. The stamp beside the file has vouched for it. */
final class SignatureReader {
  private final int version;
  private final Deque<List<String>> rows;
  private final Map<String, CType> labelled = new HashMap<>();

  SignatureReader(byte[] content) {
    version = Format.SIGNATURES.versionOf(content);
    rows = new ArrayDeque<>(Rows.read(Format.SIGNATURES, content));
  }

  AreaInterface read() {
    List<Kernel> kernels = new ArrayList<>();
    List<Variable> variables = new ArrayList<>();
    List<AreaInterface.Constant> values = new ArrayList<>();
    Map<String, CType> targets = new LinkedHashMap<>();
    while (!rows.isEmpty()) {
      List<String> row = rows.remove();
      switch (row.getFirst()) {
        case "kernel" ->
            kernels.add(
                new Kernel(row.get(1), row.get(2), row.get(3), row.get(4), members(), added(row)));
        case "variable" -> {
          boolean readOnly = Boolean.parseBoolean(row.get(3));
          variables.add(
              new Variable(
                  row.get(1), row.get(2), members().getFirst(), readOnly, row.get(4), flag(row)));
        }
        case "value" ->
            values.add(
                new AreaInterface.Constant(
                    row.get(1), type(row.get(2)), Long.parseLong(row.get(3)), row.get(4)));
        case "target" -> targets.put(row.get(1), type(row.get(2)));
        default -> labelled.put(row.get(1), compound(row));
      }
    }
    return new AreaInterface(kernels, variables, values, targets, version == 1);
  }

  /** Returns the field that version 2 added to a row. */
  private String added(List<String> row) {
    return version == 1 ? "" : row.get(5);
  }

  private boolean flag(List<String> row) {
    return Boolean.parseBoolean(added(row));
  }

  private CType compound(List<String> row) {
    return switch (row.getFirst()) {
      case "pointer" ->
          new CType.Pointer(
              row.get(2),
              row.get(3).equals("none") ? Optional.empty() : Optional.of(scalar(row.get(3))),
              Integer.parseInt(row.get(4)),
              added(row));
      case "array" -> new CType.Array(type(row.get(2)), Long.parseLong(row.get(3)));
      case "struct" ->
          new CType.Struct(
              row.get(2), Long.parseLong(row.get(3)), row.get(4), members(), flag(row));
      case "enum" ->
          new Enumeration(row.get(2), scalar(row.get(3)), row.get(4), constants(), flag(row));
      default -> throw new IllegalArgumentException("unknown row " + row);
    };
  }

  private List<Member> members() {
    return following("member").stream()
        .map(
            row ->
                new Member(
                    row.get(1),
                    row.get(2),
                    type(row.get(3)),
                    Long.parseLong(row.get(4)),
                    Boolean.parseBoolean(row.get(5))))
        .toList();
  }

  private List<Enumeration.Constant> constants() {
    return following("constant").stream()
        .map(row -> new Enumeration.Constant(row.get(1), Long.parseLong(row.get(2))))
        .toList();
  }

  private List<List<String>> following(String key) {
    List<List<String>> taken = new ArrayList<>();
    while (!rows.isEmpty() && rows.element().getFirst().equals(key)) {
      taken.add(rows.remove());
    }
    return taken;
  }

  private CType type(String label) {
    CType compound = labelled.get(label);
    return compound != null ? compound : scalar(label);
  }

  private static Scalar scalar(String name) {
    return Scalar.valueOf(name.toUpperCase(Locale.ROOT));
  }
}
