package dev.warpjar.compiler;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.warpjar.compiler.model.AreaSettings;
import dev.warpjar.compiler.model.BuildLog;
import dev.warpjar.compiler.store.Disk;
import dev.warpjar.compiler.toolkit.Toolkit;
import dev.warpjar.ptx.manifest.AreaManifest;
import dev.warpjar.ptx.manifest.ManifestText;
import dev.warpjar.ptx.manifest.Sha256;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CopyOnWriteArrayList;

/** A user's folder, with sources in {@code cuda} and outputs in {@code out}. */
final class Project implements BuildLog {
  final Path root;
  final List<String> infos = new CopyOnWriteArrayList<>();
  final List<String> warnings = new CopyOnWriteArrayList<>();

  Project(Path root) {
    this.root = root;
  }

  static void assumeNvcc() {
    Toolkit toolkit = Toolkit.find(Optional.empty(), Optional.empty(), System.getenv());
    assumeTrue(toolkit.nvcc().isPresent(), "needs nvcc");
  }

  static AreaSettings targets(String tiers, String cubins) {
    return AreaSettings.DEFAULT.withTiers(words(tiers)).withCubins(words(cubins));
  }

  private static List<String> words(String text) {
    return text.isEmpty() ? List.of() : List.of(text.split(" ", -1));
  }

  /** Returns PTX with one kernel, named k. */
  static String ptx(String target, String parameters, String body) {
    return ".version 8.0\n.target %s\n.address_size 64\n.visible .entry k(%s)\n{\n%s\nret;\n}\n"
        .formatted(target, parameters, body);
  }

  Project write(String file, String text) {
    Disk.write(root.resolve(file), text.getBytes(StandardCharsets.UTF_8));
    return this;
  }

  String read(String file) {
    return new String(Disk.read(root.resolve(file)), StandardCharsets.UTF_8);
  }

  KernelBuild build() {
    infos.clear();
    warnings.clear();
    return KernelBuild.of(root.resolve("cuda"), root.resolve("work"))
        .projectDirectory(root)
        .settings(targets("sm_75", "none"))
        .log(this);
  }

  KernelBuild buildWithoutToolkit() {
    return build().environment(Map.of());
  }

  PtxOutput compile(KernelBuild build) {
    return build.compile("p", root.resolve("out"), root.resolve("out"));
  }

  AreaManifest manifest(String className) {
    return ManifestText.read(read("out/p/" + className + ".warpjar-area/manifest.txt"));
  }

  /** Returns the hash of each output. */
  Map<String, String> outputs() {
    Map<String, String> hashes = new TreeMap<>();
    Path out = root.resolve("out");
    Disk.list(out).forEach(file -> hashes.put(file, Sha256.of(Disk.read(out.resolve(file)))));
    return hashes;
  }

  /** Lists what the latest build ran the toolkit for. */
  List<String> toolRuns() {
    return infos.stream().filter(line -> line.matches("(Compiling|Assembling) .*")).toList();
  }

  @Override
  public void info(String message) {
    infos.add(message);
  }

  @Override
  public void warn(String message) {
    warnings.add(message);
  }
}
