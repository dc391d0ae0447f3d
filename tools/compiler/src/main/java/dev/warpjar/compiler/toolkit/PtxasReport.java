package dev.warpjar.compiler.toolkit;

import dev.warpjar.ptx.PtxTier;
import dev.warpjar.ptx.manifest.AreaUsage;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads what {@code ptxas -v} says of a cubin. */
public final class PtxasReport {
  private static final Pattern FRAME =
      Pattern.compile(
          "Function properties for (\\S+)\\s+(?:ptxas\\s+\\.\\s+)?(\\d+) bytes stack frame");

  private PtxasReport() {}

  public static AreaUsage usage(String log, PtxTier target) {
    List<AreaUsage.Kernel> kernels = new ArrayList<>();
    String[] reports = log.split("Compiling entry function '", -1);
    for (int i = 1; i < reports.length; i++) {
      String report = reports[i];
      kernels.add(
          new AreaUsage.Kernel(
              report.substring(0, report.indexOf('\'')),
              target,
              number(report, "registers"),
              number(report, "bytes smem"),
              number(report, "bytes stack frame"),
              number(report, "bytes spill stores"),
              number(report, "bytes spill loads")));
    }
    // A function is compiled once for each kernel. Its least frame makes up no overflow.
    Map<String, Integer> frames = new TreeMap<>();
    FRAME
        .matcher(log)
        .results()
        .forEach(
            frame -> frames.merge(frame.group(1), Integer.parseInt(frame.group(2)), Math::min));
    return new AreaUsage(
        kernels,
        frames.entrySet().stream()
            .map(frame -> new AreaUsage.Frame(frame.getKey(), target, frame.getValue()))
            .toList());
  }

  private static int number(String report, String unit) {
    Matcher number = Pattern.compile("(\\d+) " + unit).matcher(report);
    return number.find() ? Integer.parseInt(number.group(1)) : 0;
  }
}
