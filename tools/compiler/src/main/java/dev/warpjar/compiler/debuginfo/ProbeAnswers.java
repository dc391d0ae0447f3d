package dev.warpjar.compiler.debuginfo;

import dev.warpjar.compiler.model.BuildException;
import dev.warpjar.compiler.signature.AreaInterface;
import dev.warpjar.compiler.signature.CType;
import dev.warpjar.compiler.toolkit.StablePtx;
import dev.warpjar.ptx.syntax.MangledName;
import java.math.BigInteger;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;

/** The values that the compiler gave the variables of {@link Directives}. */
final class ProbeAnswers {
  private static final Pattern DEFINITION =
      Pattern.compile(
          "(?m)^(?:\\.visible )?\\.global .* \\w*?(warpjar_probe_\\d+)E?(?:\\[\\d+])?(?: = (.*))?;$");

  private final Map<String, String> values = new HashMap<>();
  private final Map<String, DebugEntry> entries = new HashMap<>();

  ProbeAnswers(String debugPtx, List<DebugEntry> declarations) {
    DEFINITION
        .matcher(debugPtx)
        .results()
        .forEach(
            found -> values.put(found.group(1), Objects.requireNonNullElse(found.group(2), "0")));
    for (DebugEntry entry : declarations) {
      if (entry.tag() == DebugEntry.VARIABLE) {
        entries.put(MangledName.parse(entry.text(DebugEntry.AT_LINKAGE_NAME)).simpleName(), entry);
      }
    }
  }

  /** Returns the name in PTX of the kernel that an instantiation makes. */
  String entryOf(Directives.Probe instantiation) {
    return StablePtx.withStableNames(values.getOrDefault(instantiation.variable(), ""));
  }

  AreaInterface.Constant constantOf(Directives.Probe probe, DebugTypes types) {
    DebugEntry entry = entries.get(probe.variable());
    String value = values.getOrDefault(probe.variable(), "");
    if (entry == null || !value.matches("-?\\d+|0[fd]\\p{XDigit}+")) {
      throw notANumber(probe);
    }
    CType type = types.member(entry, probe.subject()).type();
    if (!(type instanceof CType.Scalar || type instanceof CType.Enumeration)) {
      throw notANumber(probe);
    }
    boolean real = value.matches("0[fd].*");
    long bits = new BigInteger(real ? value.substring(2) : value, real ? 16 : 10).longValue();
    String doc = probe.comment().constants().size() == 1 ? probe.comment().text() : "";
    return new AreaInterface.Constant(probe.subject(), type, bits, doc);
  }

  private static BuildException notANumber(Directives.Probe probe) {
    return new BuildException(
        "@javaConstant %s is no integer, float, double, bool or enum: make it a __constant__ variable instead"
            .formatted(probe.subject()));
  }
}
