package dev.warpjar.compiler.area;

import dev.warpjar.compiler.model.AreaSettings;
import dev.warpjar.compiler.model.BuildException;
import dev.warpjar.compiler.model.BuildLog;
import dev.warpjar.compiler.store.AreaFiles;
import dev.warpjar.compiler.store.AreaShelf;
import dev.warpjar.compiler.store.Inputs;
import dev.warpjar.compiler.store.StampedArea;
import dev.warpjar.compiler.toolkit.CachedToolkit;
import dev.warpjar.compiler.toolkit.Ptxas;
import dev.warpjar.compiler.toolkit.SourceRoots;
import dev.warpjar.compiler.toolkit.Toolkit;
import dev.warpjar.ptx.PtxTier;
import dev.warpjar.ptx.manifest.AreaManifest;
import dev.warpjar.ptx.manifest.ManifestText;
import dev.warpjar.ptx.manifest.Sha256;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Supplier;

/** Gets an area the cheapest way that is right: from the lock, the cache, or the toolkit. */
public final class AreaBuilder {
  /** Raised whenever the same sources and toolkit would give other files, to empty old caches. */
  private static final String REVISION = "4";

  private final Toolkit toolkit;
  private final SourceRoots roots;
  private final Inputs inputs;
  private final AreaShelf lock;
  private final AreaShelf compiled;
  private final AreaShelf assembled;
  private final BuildLog log;

  public AreaBuilder(Toolkit toolkit, SourceRoots roots, Path lock, Path work, BuildLog log) {
    this.toolkit = toolkit;
    this.roots = roots;
    this.inputs = new Inputs(roots);
    this.lock = new AreaShelf(lock);
    this.compiled = new AreaShelf(work.resolve("compiled"));
    this.assembled = new AreaShelf(work.resolve("assembled"));
    this.log = log;
  }

  /** Returns the area to ship. */
  public AreaFiles build(AreaSource source, AreaSettings settings) {
    AreaFiles area = ptx(source, settings);
    return area.hasCubins() ? area : assemble(area, settings);
  }

  /** Returns the area, and assembles nothing. */
  public AreaFiles ptx(AreaSource source, AreaSettings settings) {
    return locked(source, settings).orElseGet(() -> compile(source, settings).files());
  }

  private Optional<AreaFiles> locked(AreaSource source, AreaSettings settings) {
    if (!Files.isDirectory(lock.root())) {
      return Optional.empty();
    }
    List<String> problems = new ArrayList<>();
    Optional<StampedArea> area = readLock(source, settings, problems);
    if (area.isEmpty()) {
      String stale =
          "the lock of area %s is out of date:\n  %s\n"
              .formatted(source.name(), String.join("\n  ", problems));
      if (source.cuda().isPresent() && toolkit.nvcc().isEmpty()) {
        throw toolkit.missing("nvcc", stale + "It must be compiled again");
      }
      log.warn(
          stale + "This build uses the sources. Lock the kernels again and commit the result.");
    }
    return area.map(StampedArea::files);
  }

  private Optional<StampedArea> readLock(
      AreaSource source, AreaSettings settings, List<String> problems) {
    return StampedArea.read(
        lock.folderOf(source.name()), lockKey(source, settings), inputs.forLock(), problems::add);
  }

  /** Lists what is wrong with an area's lock. It needs no toolkit. */
  public List<String> lockProblems(AreaSource source, AreaSettings settings) {
    List<String> problems = new ArrayList<>();
    readLock(source, settings, problems);
    return problems;
  }

  /** Compiles an area for its lock, which {@link #writeLock} then stores. */
  public StampedArea forLock(AreaSource source, AreaSettings settings, boolean withCubins) {
    StampedArea area = compile(source, settings);
    if (withCubins && wantsCubins(settings) && toolkit.ptxas().isEmpty()) {
      throw new BuildException(
          "locking the cubins of %s needs ptxas: %s. Or lock without cubins"
              .formatted(source.name(), CachedToolkit.remedy()));
    }
    SortedMap<String, String> projectInputs = new TreeMap<>(area.inputs());
    projectInputs.keySet().removeIf(name -> !SourceRoots.isPortable(name));
    return new StampedArea(
        withCubins ? assemble(area.files(), settings) : area.files(),
        lockKey(source, settings),
        projectInputs);
  }

  public void writeLock(StampedArea area) {
    Path folder = lock.folderOf(area.files().manifest().name());
    area.write(folder);
    log.info("Locked " + folder);
  }

  /** Forgets the areas whose sources are gone. */
  public void keepOnly(List<String> areas) {
    compiled.keepOnly(areas);
    assembled.keepOnly(areas);
  }

  private StampedArea compile(AreaSource source, AreaSettings settings) {
    SortedMap<String, List<String>> key = ptxKey(source, settings);
    key.put("revision", List.of(REVISION));
    key.put("folders", roots.includesAsSpelled());
    source.cuda().flatMap(_ -> toolkit.nvcc()).ifPresent(nvcc -> key.put("nvcc", nvcc.identity()));
    return cached(
        compiled.folderOf(source.name()),
        key,
        () -> {
          var result = new AreaCompiler(toolkit, roots, log).compile(source, settings);
          return new StampedArea(result.files(), key, inputs.of(result.inputs()));
        });
  }

  private AreaFiles assemble(AreaFiles area, AreaSettings settings) {
    if (!wantsCubins(settings) || toolkit.ptxas().isEmpty()) {
      return area;
    }
    if (!settings.nvccArgs().isEmpty() && toolkit.nvcc().isEmpty()) {
      log.warn(
          "%s gets no cubins: only nvcc knows what its nvccArgs mean for ptxas"
              .formatted(area.manifest().name()));
      return area;
    }
    Ptxas ptxas = toolkit.ptxas().get();
    AreaManifest manifest = area.manifest();
    SortedMap<String, List<String>> key = new TreeMap<>();
    key.put("revision", List.of(REVISION));
    key.put("ptxas", List.of(ptxas.versionText()));
    key.put("options", settings.nvccArgs());
    key.put("cubins", names(settings.cubins()));
    key.put(
        "area", List.of(Sha256.of(ManifestText.write(manifest).getBytes(StandardCharsets.UTF_8))));
    Supplier<StampedArea> assembly =
        () -> {
          log.info("Assembling " + manifest.name());
          List<String> options =
              toolkit
                  .nvcc()
                  .map(nvcc -> nvcc.ptxasOptions(roots, settings.nvccArgs()))
                  .orElse(List.of());
          AreaFiles files = new Assembler(ptxas, options, log).withCubins(area, settings);
          return new StampedArea(files, key, new TreeMap<>());
        };
    // A new comment changes the signatures, and leaves the cubins as they are.
    return cached(assembled.folderOf(manifest.name()), key, assembly)
        .files()
        .withSignaturesOf(area);
  }

  private StampedArea cached(
      Path folder, SortedMap<String, List<String>> key, Supplier<StampedArea> make) {
    return StampedArea.read(folder, key, inputs, _ -> {})
        .orElseGet(
            () -> {
              StampedArea area = make.get();
              area.write(folder);
              return area;
            });
  }

  private static boolean wantsCubins(AreaSettings settings) {
    return !settings.cubins().map(List::isEmpty).orElse(false);
  }

  private SortedMap<String, List<String>> ptxKey(AreaSource source, AreaSettings settings) {
    SortedMap<String, List<String>> key = new TreeMap<>();
    key.put("sources", source.files());
    key.put("tiers", names(settings.tiers()));
    key.put("defines", settings.defines());
    key.put("arguments", settings.nvccArgs().stream().map(roots::withoutProject).toList());
    return key;
  }

  private SortedMap<String, List<String>> lockKey(AreaSource source, AreaSettings settings) {
    SortedMap<String, List<String>> key = ptxKey(source, settings);
    key.put("cubins", names(settings.cubins()));
    return key;
  }

  private static List<String> names(Optional<List<PtxTier>> tiers) {
    return tiers.map(t -> t.stream().map(PtxTier::toString).toList()).orElse(List.of("default"));
  }
}
