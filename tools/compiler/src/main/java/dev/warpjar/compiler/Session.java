package dev.warpjar.compiler;

import dev.warpjar.compiler.area.AreaBuilder;
import dev.warpjar.compiler.area.AreaSource;
import dev.warpjar.compiler.area.Parallel;
import dev.warpjar.compiler.area.Summary;
import dev.warpjar.compiler.codegen.AreaClass;
import dev.warpjar.compiler.codegen.Bindings;
import dev.warpjar.compiler.codegen.ClassName;
import dev.warpjar.compiler.codegen.SharedTypes;
import dev.warpjar.compiler.model.AreaSettings;
import dev.warpjar.compiler.model.BuildException;
import dev.warpjar.compiler.signature.AreaInterface;
import dev.warpjar.compiler.store.AreaFiles;
import dev.warpjar.compiler.store.AreaShelf;
import dev.warpjar.compiler.store.Disk;
import dev.warpjar.compiler.store.LibraryHeaders;
import dev.warpjar.compiler.store.Outputs;
import dev.warpjar.compiler.store.StampedArea;
import dev.warpjar.compiler.toolkit.SourceRoots;
import dev.warpjar.compiler.toolkit.Toolkit;
import dev.warpjar.ptx.headers.SuppliedHeaders;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;

/** One run of a build, during which it has its work folder to itself. */
final class Session {
  private static final String NULL_MARKED = "org/jspecify/annotations/NullMarked.class";

  private final KernelBuild build;
  private final List<AreaSource> sources;
  private final List<String> names;
  private final AreaBuilder builder;

  private Session(KernelBuild build) {
    this.build = build;
    sources = AreaSource.find(build.source, build.includes, build.excludes);
    names = sources.stream().map(AreaSource::name).toList();
    for (String area : build.areas.keySet()) {
      if (!names.contains(area)) {
        throw new BuildException(
            "there are settings for area '%s', which %s does not have: choose from %s"
                .formatted(area, build.source, names));
      }
    }
    Path supplied = build.work.resolve("include");
    Map<String, byte[]> headers = new TreeMap<>(SuppliedHeaders.all());
    headers.putAll(LibraryHeaders.of(sources.isEmpty() ? List.of() : build.libraries));
    Disk.mirror(supplied, headers);
    builder =
        new AreaBuilder(
            Toolkit.find(build.toolkit, build.hostCompiler, build.environment),
            new SourceRoots(build.source, supplied, build.includeDirectories, build.project),
            build.lockDirectory,
            build.work,
            build.log);
  }

  static <T> T run(KernelBuild build, Function<Session, T> goal) {
    try {
      Files.createDirectories(build.work);
      Path turn = build.work.resolve("in-use");
      try (FileChannel file =
              FileChannel.open(turn, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
          FileLock _ = file.lock()) {
        return goal.apply(new Session(build));
      }
    } catch (IOException e) {
      throw explain(new UncheckedIOException(e));
    } catch (UncheckedIOException e) {
      throw explain(e);
    } catch (InvalidPathException e) {
      throw new BuildException(
          "cannot use the path %s (%s): if it has accents, set a UTF-8 locale such as LC_ALL=C.UTF-8"
              .formatted(e.getInput(), e.getReason()),
          e);
    }
  }

  static BuildException explain(UncheckedIOException e) {
    return new BuildException(
        "cannot read or write a file (%s): check the path, its permissions and the free space"
            .formatted(e.getCause()),
        e);
  }

  private AreaSettings settings(AreaSource source) {
    return build.settings.refinedBy(build.areas.getOrDefault(source.name(), AreaSettings.DEFAULT));
  }

  PtxOutput compile(String packageName, Path java, Path resources) {
    List<ClassName> classes = ClassName.ofAreas(packageName, names);
    Set<String> siblings = classes.stream().map(ClassName::simple).collect(Collectors.toSet());
    List<AreaFiles> areas = Parallel.map(sources, s -> builder.build(s, settings(s)));
    List<AreaInterface> signatures = areas.stream().map(AreaFiles::signatures).toList();
    for (int i = 0; i < areas.size(); i++) {
      FirstReleaseLock.check(names.get(i), signatures.get(i), build.bindings, build.log);
    }
    Bindings bindings =
        new Bindings(
            build.bindings,
            build.bindings > 1 && LibraryHeaders.anyHas(build.libraries, NULL_MARKED));
    SharedTypes shared = new SharedTypes(packageName, bindings, signatures, siblings);
    shared
        .disputed()
        .forEach(
            name ->
                build.log.warn(
                    name
                        + " stands for different types in the areas' headers, so each area has its own. Rename one, or give the areas the same defines."));
    Map<String, Outputs.Generated> outputs = new TreeMap<>();
    shared
        .sources()
        .forEach(
            (name, source) ->
                outputs.put(name.path(), new Outputs.Generated(source, Optional.empty())));
    for (int i = 0; i < areas.size(); i++) {
      AreaFiles area = areas.get(i);
      String source =
          AreaClass.source(classes.get(i), names.get(i), signatures.get(i), bindings, shared);
      outputs.put(classes.get(i).path(), new Outputs.Generated(source, Optional.of(area)));
      Summary.report(area.manifest(), build.log);
    }
    new Outputs(java, resources, build.work.resolve("outputs.txt")).replaceWith(outputs);
    builder.keepOnly(names);
    return new CompiledPtx(packageName, areas);
  }

  PtxOutput compilePtx(String packageName) {
    ClassName.requirePackage(packageName);
    return new CompiledPtx(packageName, Parallel.map(sources, s -> builder.ptx(s, settings(s))));
  }

  /** Returns the areas that were locked. */
  List<StampedArea> lock(boolean withCubins, boolean evenIfFresh) {
    List<AreaSource> due = sources.stream().filter(s -> evenIfFresh || isDue(s)).toList();
    List<StampedArea> areas = Parallel.map(due, s -> builder.forLock(s, settings(s), withCubins));
    areas.forEach(builder::writeLock);
    new AreaShelf(build.lockDirectory).keepOnly(names);
    return areas;
  }

  private boolean isDue(AreaSource source) {
    return !builder.lockProblems(source, settings(source)).isEmpty()
        || (build.bindings > 1
            && builder.ptx(source, settings(source)).signatures().fromFirstRelease());
  }

  /** Returns the areas that were checked. */
  List<String> check() {
    List<String> problems = new ArrayList<>();
    sources.forEach(source -> problems.addAll(builder.lockProblems(source, settings(source))));
    for (String stray : new AreaShelf(build.lockDirectory).strays(names)) {
      problems.add("stray: " + build.lockDirectory.resolve(stray));
    }
    if (!problems.isEmpty()) {
      throw new BuildException(
          ("the lock does not match the sources:\n  %s\nLock the kernels again on a machine with"
                  + " nvcc, delete any stray file that is left, and commit the result.")
              .formatted(String.join("\n  ", problems)));
    }
    if (!names.isEmpty()) {
      build.log.info(build.lockDirectory + " is up to date");
    }
    return names;
  }
}
