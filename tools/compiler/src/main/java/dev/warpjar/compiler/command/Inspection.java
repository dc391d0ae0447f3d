package dev.warpjar.compiler.command;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.warpjar.compiler.area.Summary;
import dev.warpjar.ptx.KernelSignature;
import dev.warpjar.ptx.PtxSummary;
import dev.warpjar.ptx.manifest.AreaManifest;
import dev.warpjar.ptx.manifest.AreaUsage;
import dev.warpjar.ptx.manifest.ManifestText;
import dev.warpjar.ptx.syntax.CppNames;
import dev.warpjar.ptx.syntax.PtxModule;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;

/** Tells what a PTX file or a jar holds. */
public final class Inspection {
  private static final String MANIFEST = AreaManifest.FOLDER_SUFFIX + "/" + AreaManifest.FILE_NAME;
  private static final String COLUMNS = "    %-8s %9s %7s %6s %13s %12s";

  private final Consumer<String> out;

  private Inspection(Consumer<String> lines) {
    // A jar's names must not steer the terminal.
    out = line -> lines.accept(line.replaceAll("[\\p{Cc}\\p{Cf}]", "?"));
  }

  /**
   * Reports line by line.
   *
   * @throws IllegalArgumentException if the file is of another kind, damaged, or without areas
   */
  public static void report(Path file, Consumer<String> lines) throws IOException {
    Inspection inspection = new Inspection(lines);
    try {
      if (Files.isDirectory(file)) {
        throw new IllegalArgumentException("it is a folder: give a .ptx file or a jar");
      } else if (file.toString().matches("(?is).*\\.ptx")) {
        inspection.ptx(file);
      } else {
        inspection.jar(file);
      }
    } catch (ZipException e) {
      throw new IllegalArgumentException(
          "%s is not a readable jar (%s): give a .ptx file or a jar"
              .formatted(file, e.getMessage()),
          e);
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(file + ": " + e.getMessage(), e);
    }
  }

  private void ptx(Path file) throws IOException {
    String text = new String(read(Files.newInputStream(file), PtxModule.MAX_CHARACTERS), UTF_8);
    PtxSummary ptx = PtxSummary.parse(text);
    var variant = new AreaManifest.Variant(ptx.target(), ptx.isa(), "", List.of());
    out.accept("file " + file.getFileName());
    area(new AreaManifest("", ptx.kernels(), List.of(variant)), List.of());
  }

  private void jar(Path file) throws IOException {
    try (ZipFile jar = new ZipFile(file.toFile())) {
      List<? extends ZipEntry> manifests =
          jar.stream()
              .filter(entry -> entry.getName().endsWith(MANIFEST))
              .sorted(Comparator.comparing(ZipEntry::getName))
              .toList();
      if (manifests.isEmpty()) {
        throw new IllegalArgumentException("it holds no areas: give a jar that Warpjar built");
      }
      for (ZipEntry entry : manifests) {
        String owner = entry.getName().substring(0, entry.getName().length() - MANIFEST.length());
        byte[] text = read(jar.getInputStream(entry), ManifestText.MAX_LENGTH);
        AreaManifest area = ManifestText.read(new String(text, UTF_8));
        ZipEntry usage =
            jar.getEntry(owner + AreaManifest.FOLDER_SUFFIX + "/" + AreaUsage.FILE_NAME);
        out.accept("area %s (%s)".formatted(area.name(), owner.replace('/', '.')));
        area(
            area,
            usage == null
                ? List.of()
                : AreaUsage.read(read(jar.getInputStream(usage), ManifestText.MAX_LENGTH))
                    .kernels());
      }
    }
  }

  private static byte[] read(InputStream source, int maxBytes) throws IOException {
    try (source) {
      byte[] content = source.readNBytes(maxBytes + 1);
      if (content.length > maxBytes) {
        throw new IllegalArgumentException(
            "it holds a text of more than " + maxBytes + " bytes: split the area");
      }
      return content;
    }
  }

  private void area(AreaManifest area, List<AreaUsage.Kernel> usages) {
    out.accept("  minimum driver: " + Summary.minimumDriver(area));
    for (AreaManifest.Variant variant : area.variants()) {
      var targets = variant.cubins().stream().map(AreaManifest.Cubin::target).toList();
      String cubins = targets.isEmpty() ? "no cubins" : "cubins for " + Summary.words(targets);
      out.accept("  tier %s: PTX %s, %s".formatted(variant.tier(), variant.isa(), cubins));
    }
    Map<String, List<AreaUsage.Kernel>> byKernel =
        usages.stream().collect(Collectors.groupingBy(AreaUsage.Kernel::entry));
    for (KernelSignature kernel : area.kernels()) {
      out.accept("  kernel " + CppNames.declaration(kernel));
      if (byKernel.containsKey(kernel.name())) {
        out.accept(
            COLUMNS.formatted(
                "cubin", "registers", "shared", "stack", "spill stores", "spill loads"));
        byKernel.get(kernel.name()).stream()
            .sorted(Comparator.comparing(AreaUsage.Kernel::target))
            .forEach(this::usage);
      }
    }
  }

  private void usage(AreaUsage.Kernel u) {
    out.accept(
        COLUMNS.formatted(
            u.target(),
            u.registers(),
            u.sharedBytes(),
            u.stackBytes(),
            u.spillStoreBytes(),
            u.spillLoadBytes()));
  }
}
