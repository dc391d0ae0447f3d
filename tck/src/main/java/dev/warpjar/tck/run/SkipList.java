package dev.warpjar.tck.run;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.warpjar.ptx.ComputeCapability;
import dev.warpjar.spi.Backend;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The rules that a backend declares it may skip, each with the capabilities where it may. A rule
 * that came after release 0.1.0 may be skipped unless the list mentions it, so that a released
 * backend's list stays valid.
 */
final class SkipList {
  private static final String HEADER = "warpjar-skips 1";
  private static final Pattern ENTRY =
      Pattern.compile("(\\d+\\.\\d+)(?: +below +([1-9]\\d?)\\.(\\d))? *: *\\S.*");
  private static final Pattern REQUIRED = Pattern.compile("(\\d+\\.\\d+) +required");
  private static final ComputeCapability EVERYWHERE = new ComputeCapability(999, 9);

  private final Map<String, ComputeCapability> allowedBelow = new HashMap<>();
  private final Set<String> required = new HashSet<>();

  /** Parses a list. The name is for messages. */
  SkipList(String name, String text) {
    List<String> lines = text.replace("\uFEFF", "").lines().map(String::strip).toList();
    if (lines.isEmpty() || !lines.getFirst().equals(HEADER)) {
      throw new IllegalArgumentException(
          "%s does not start with the line '%s'. Add it, and save the file as UTF-8."
              .formatted(name, HEADER));
    }
    for (int i = 1; i < lines.size(); i++) {
      String line = lines.get(i);
      if (line.isEmpty() || line.startsWith("#")) {
        continue;
      }
      Matcher demand = REQUIRED.matcher(line);
      if (demand.matches() && Requirement.find(demand.group(1)).isPresent()) {
        required.add(demand.group(1));
        continue;
      }
      Matcher entry = ENTRY.matcher(line);
      if (!entry.matches() || Requirement.find(entry.group(1)).isEmpty()) {
        throw new IllegalArgumentException(
            "%s, line %d: give a rule of the specification as '3.2: why', '4.7 below 9.0: why' or '14.10 required'."
                .formatted(name, i + 1));
      }
      allowedBelow.put(
          entry.group(1),
          entry.group(2) == null
              ? EVERYWHERE
              : new ComputeCapability(
                  Integer.parseInt(entry.group(2)), Integer.parseInt(entry.group(3))));
    }
  }

  static String resourceOf(Backend backend) {
    return "META-INF/warpjar/" + backend.name() + ".skips";
  }

  /** Reads the list in a backend's jar. One that has none may skip only later rules. */
  static SkipList of(Backend backend) {
    String name = resourceOf(backend);
    try (InputStream in = backend.getClass().getClassLoader().getResourceAsStream(name)) {
      return new SkipList(name, in == null ? HEADER : new String(in.readAllBytes(), UTF_8));
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot read " + name, e);
    }
  }

  boolean allows(Requirement rule, ComputeCapability device) {
    ComputeCapability limit = allowedBelow.get(rule.id());
    return !required.contains(rule.id())
        && (limit == null ? !rule.isOfFirstRelease() : device.compareTo(limit) < 0);
  }
}
