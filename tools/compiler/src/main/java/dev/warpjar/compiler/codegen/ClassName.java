package dev.warpjar.compiler.codegen;

import dev.warpjar.compiler.model.BuildException;
import dev.warpjar.compiler.store.Outputs;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import javax.lang.model.SourceVersion;

/** The name of a generated class. */
public record ClassName(String packageName, String simple) {
  /** Names the class of each area: {@code image/box_blur} becomes {@code image.BoxBlur}. */
  public static List<ClassName> ofAreas(String packageName, List<String> areas) {
    requirePackage(packageName);
    List<ClassName> names = new ArrayList<>();
    Map<String, String> owners = new HashMap<>();
    for (String area : areas) {
      ClassName name = ofArea(packageName, area);
      String rival = owners.put(name.path().toLowerCase(Locale.ROOT), area);
      if (rival != null) {
        throw new BuildException(
            "the areas %s and %s would both become the class %s: rename one"
                .formatted(rival, area, name.simple));
      }
      names.add(name);
    }
    return names;
  }

  public static void requirePackage(String packageName) {
    if (!SourceVersion.isName(packageName)) {
      throw new BuildException(
          "'" + packageName + "' is not a Java package: write one like com.example.kernels");
    }
  }

  private static ClassName ofArea(String packageName, String area) {
    List<String> parts = new ArrayList<>(List.of(area.split("/", -1)));
    String simple = Names.typeName(parts.removeLast());
    StringBuilder inner = new StringBuilder(packageName);
    for (String folder : parts) {
      String word = Names.typeName(folder).toLowerCase(Locale.ROOT);
      inner.append('.').append(Names.ofMembers(List.of()).claim(word));
    }
    return new ClassName(inner.toString(), Names.ofTypes(List.of("BindingV1")).claim(simple));
  }

  /** Returns the path of its source, without the extension. */
  public String path() {
    return packageName.replace('.', '/') + "/" + simple;
  }

  JavaText startFile() {
    JavaText file = new JavaText(0).raw(Outputs.MARK + ". Edits are lost in the next build.");
    return file.line("package %s;", packageName).blank();
  }
}
