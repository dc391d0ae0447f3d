package dev.warpjar.ptx.manifest;

import dev.warpjar.ptx.CudaVersion;
import dev.warpjar.ptx.KernelParameter;
import dev.warpjar.ptx.KernelSignature;
import dev.warpjar.ptx.PtxTier;
import dev.warpjar.ptx.PtxVersion;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;

/** Reads the lines that {@link ManifestText} writes, in their order. */
final class ManifestReader {
  private static final Pattern SHA_256 = Pattern.compile("[0-9a-f]{64}");
  private static final Pattern DOTTED = Pattern.compile("[0-9]{1,4}\\.[0-9]{1,4}");

  private final Iterator<String> lines;
  private String line = "";
  private int lineNumber;

  ManifestReader(String text) {
    if (text.length() > ManifestText.MAX_LENGTH) {
      throw new IllegalArgumentException(
          "the manifest has more than %d characters: split the area"
              .formatted(ManifestText.MAX_LENGTH));
    }
    lines = (text.startsWith("\uFEFF") ? text.substring(1) : text).lines().iterator();
  }

  AreaManifest read() {
    advance();
    String version = at(ManifestText.MAGIC) ? line.substring(ManifestText.MAGIC.length() + 1) : "";
    if (version.matches("[0-9]{1,9}") && Integer.parseInt(version) > ManifestText.VERSION) {
      throw new IllegalArgumentException(
          "the manifest has format %s, and this Warpjar reads up to %d: upgrade Warpjar"
              .formatted(version, ManifestText.VERSION));
    }
    try {
      require(version.equals("1"), "expected '" + ManifestText.MAGIC + " 1'");
      advance();
      return area();
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(
          "line %d of the manifest is damaged (%s): build the area again"
              .formatted(lineNumber, e.getMessage()),
          e);
    }
  }

  private AreaManifest area() {
    String name = fields("name", 1)[0];
    advance();
    List<KernelSignature> kernels = new ArrayList<>();
    Set<String> kernelNames = new HashSet<>();
    while (at("kernel")) {
      String kernel = fields("kernel", 1)[0];
      require(kernelNames.add(kernel), "the kernel is listed twice");
      kernels.add(new KernelSignature(kernel, parameters()));
    }
    List<AreaManifest.Variant> variants = new ArrayList<>();
    Set<PtxTier> tiers = new HashSet<>();
    while (at("ptx")) {
      String[] fields = fields("ptx", 3);
      PtxTier tier = PtxTier.parse(fields[0]);
      require(tiers.add(tier), "the tier is listed twice");
      int[] isa = dotted(fields[1]);
      variants.add(
          new AreaManifest.Variant(
              tier, new PtxVersion(isa[0], isa[1]), sha256(fields[2]), cubins()));
    }
    require(line.equals("end"), "expected 'end'");
    while (lines.hasNext()) {
      advance();
      require(line.isBlank(), "text follows 'end'");
    }
    return new AreaManifest(name, kernels, variants);
  }

  private List<KernelParameter> parameters() {
    List<KernelParameter> parameters = new ArrayList<>();
    for (advance(); at("parameter"); advance()) {
      String[] fields = fields("parameter", 5);
      parameters.add(
          new KernelParameter(
              fields[3],
              fields[4],
              KernelParameter.Kind.valueOf(fields[0].toUpperCase(Locale.ROOT)),
              Integer.parseInt(fields[1]),
              Integer.parseInt(fields[2])));
    }
    return parameters;
  }

  private List<AreaManifest.Cubin> cubins() {
    List<AreaManifest.Cubin> cubins = new ArrayList<>();
    Set<PtxTier> targets = new HashSet<>();
    for (advance(); at("cubin"); advance()) {
      String[] fields = fields("cubin", 3);
      PtxTier target = PtxTier.parse(fields[0]);
      require(targets.add(target), "the cubin is listed twice");
      int[] toolkit = dotted(fields[1]);
      cubins.add(
          new AreaManifest.Cubin(
              target, new CudaVersion(toolkit[0], toolkit[1]), sha256(fields[2])));
    }
    return cubins;
  }

  private void advance() {
    line = lines.hasNext() ? lines.next() : "";
    lineNumber++;
  }

  private boolean at(String key) {
    return line.startsWith(key) && line.startsWith(" ", key.length());
  }

  /** Splits what follows the key. The last field takes the rest of the line. */
  private String[] fields(String key, int count) {
    require(at(key), "expected '" + key + "'");
    require(line.chars().noneMatch(Character::isISOControl), "it holds a control character");
    String[] fields = line.substring(key.length() + 1).split(" ", count);
    require(fields.length == count && !List.of(fields).contains(""), "a field is missing");
    return fields;
  }

  private static int[] dotted(String field) {
    require(DOTTED.matcher(field).matches(), "expected a version such as 9.0");
    int dot = field.indexOf('.');
    return new int[] {
      Integer.parseInt(field.substring(0, dot)), Integer.parseInt(field.substring(dot + 1))
    };
  }

  private static String sha256(String field) {
    require(SHA_256.matcher(field).matches(), "expected a SHA-256");
    return field;
  }

  private static void require(boolean condition, String problem) {
    if (!condition) {
      throw new IllegalArgumentException(problem);
    }
  }
}
