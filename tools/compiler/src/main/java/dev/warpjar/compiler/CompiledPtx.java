package dev.warpjar.compiler;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.warpjar.compiler.codegen.ClassName;
import dev.warpjar.compiler.codegen.PtxConstants;
import dev.warpjar.compiler.model.BuildException;
import dev.warpjar.compiler.store.AreaFiles;
import dev.warpjar.compiler.store.Disk;
import dev.warpjar.ptx.manifest.AreaManifest;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import javax.lang.model.SourceVersion;

/** The PTX of a build's areas. */
record CompiledPtx(String packageName, List<AreaFiles> areas) implements PtxOutput {
  @Override
  public SortedMap<String, String> files() {
    SortedMap<String, String> files = new TreeMap<>();
    for (AreaFiles area : areas) {
      AreaManifest manifest = area.manifest();
      for (AreaManifest.Variant variant : manifest.variants()) {
        String file = variant.ptxFileName();
        files.put(manifest.name() + "." + file, new String(area.content(file), UTF_8));
      }
    }
    return files;
  }

  @Override
  public void write(Path path) {
    String file = String.valueOf(path.getFileName());
    String name = file.replaceFirst("\\.java$", "");
    if (name.equals(file)
        || !SourceVersion.isIdentifier(name)
        || SourceVersion.isKeyword(name)
        || name.matches("java|var|record|yield|sealed|permits")) {
      throw new BuildException(
          path + " is not named after a Java class: choose a name like Ptx.java");
    }
    String source = PtxConstants.source(new ClassName(packageName, name), files());
    try {
      Disk.write(path, source.getBytes(UTF_8));
    } catch (UncheckedIOException e) {
      throw Session.explain(e);
    }
  }
}
