package dev.warpjar.ptx.manifest;

import dev.warpjar.ptx.KernelParameter;
import dev.warpjar.ptx.KernelSignature;
import java.util.Locale;
import java.util.StringJoiner;

/**
 * The stored form of an {@link AreaManifest}: one fact a line, in UTF-8. {@code docs/areas.md}
 * defines it. Jars keep it for good, so a change needs a new version and a reader for each old one.
 */
public final class ManifestText {
  /** The most characters in a manifest. */
  public static final int MAX_LENGTH = 16 << 20;

  static final String MAGIC = "warpjar-area";
  static final int VERSION = 1;

  private ManifestText() {}

  /**
   * Reads a manifest.
   *
   * @throws IllegalArgumentException naming the line, if the text is damaged or of a later version
   */
  public static AreaManifest read(String text) {
    return new ManifestReader(text).read();
  }

  /**
   * Writes a manifest.
   *
   * @throws IllegalArgumentException if a name holds a character that would not read back
   */
  public static String write(AreaManifest manifest) {
    StringBuilder out = new StringBuilder();
    line(out, MAGIC, VERSION);
    line(out, "name", manifest.name());
    for (KernelSignature kernel : manifest.kernels()) {
      line(out, "kernel", kernel.name());
      for (KernelParameter each : kernel.parameters()) {
        String kind = each.kind().name().toLowerCase(Locale.ROOT);
        line(
            out,
            "parameter",
            kind,
            each.sizeBytes(),
            each.alignmentBytes(),
            each.name(),
            each.typeName());
      }
    }
    for (AreaManifest.Variant variant : manifest.variants()) {
      line(out, "ptx", variant.tier(), variant.isa(), variant.sha256());
      for (AreaManifest.Cubin cubin : variant.cubins()) {
        line(out, "cubin", cubin.target(), cubin.toolkit(), cubin.sha256());
      }
    }
    line(out, "end");
    return out.toString();
  }

  private static void line(StringBuilder out, Object... fields) {
    StringJoiner line = new StringJoiner(" ", "", "\n");
    for (int i = 0; i < fields.length; i++) {
      String field = fields[i].toString();
      boolean splitsTheLine = i < fields.length - 1 && field.contains(" ");
      if (field.isEmpty() || splitsTheLine || field.chars().anyMatch(Character::isISOControl)) {
        throw new IllegalArgumentException(
            "'%s' cannot stand in a manifest's %s line: use a name without blanks or line breaks"
                .formatted(field.replaceAll("\\p{Cc}", "?"), fields[0]));
      }
      line.add(field);
    }
    out.append(line);
  }
}
