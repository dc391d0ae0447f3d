package dev.warpjar.compiler.area;

import dev.warpjar.compiler.model.BuildException;
import dev.warpjar.compiler.store.Disk;
import dev.warpjar.ptx.manifest.AreaManifest;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/**
 * The files of one area, by their paths within the source folder.
 *
 * @param name their common path without extensions, such as {@code image/blur}
 * @param files a {@code .cu} file, ready-made PTX files, or both
 */
public record AreaSource(String name, List<String> files) {
  private static final Pattern FILE =
      Pattern.compile("(?is)(.+?)(?:\\.cu|(?:\\.(sm_\\w+))?\\.ptx)");

  /** Finds the areas whose files match an include, if there is any, and no exclude. */
  public static List<AreaSource> find(Path folder, List<String> includes, List<String> excludes) {
    PathMatcher included = includes.isEmpty() ? _ -> true : anyOf(includes, folder);
    PathMatcher excluded = anyOf(excludes, folder);
    Map<String, List<String>> areas = new TreeMap<>();
    for (String file : Disk.list(folder)) {
      Matcher parts = FILE.matcher(file);
      if (parts.matches()
          && !Disk.isHidden(file)
          && !file.contains(AreaManifest.FOLDER_SUFFIX + "/")
          && included.matches(Path.of(file))
          && !excluded.matches(Path.of(file))) {
        if (file.chars().anyMatch(Character::isISOControl)) {
          throw new BuildException(
              folder.resolve(file) + " has a control character in its name: rename it");
        }
        areas.computeIfAbsent(parts.group(1), _ -> new ArrayList<>()).add(file);
      }
    }
    return areas.entrySet().stream().map(a -> new AreaSource(a.getKey(), a.getValue())).toList();
  }

  private static PathMatcher anyOf(List<String> globs, Path folder) {
    List<PathMatcher> matchers = new ArrayList<>();
    for (String glob : globs) {
      try {
        // As in Maven, ** also stands for no folder at all.
        matchers.add(
            folder.getFileSystem().getPathMatcher("glob:" + glob.replace("**/", "{**/,}")));
      } catch (PatternSyntaxException e) {
        throw new BuildException(
            "'" + glob + "' is not a file pattern: write one like **/old_*.cu", e);
      }
    }
    return path -> matchers.stream().anyMatch(matcher -> matcher.matches(path));
  }

  public Optional<String> cuda() {
    return files.stream().filter(file -> file.matches("(?is).*\\.cu")).findFirst();
  }

  List<String> readyMade() {
    return files.stream().filter(file -> file.matches("(?is).*\\.ptx")).toList();
  }

  /** Returns the tier in a ready-made file's name, if it has one. */
  static Optional<String> tierIn(String file) {
    Matcher parts = FILE.matcher(file);
    return parts.matches() ? Optional.ofNullable(parts.group(2)) : Optional.empty();
  }
}
