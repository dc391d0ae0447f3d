package dev.warpjar.compiler.codegen;

import dev.warpjar.compiler.signature.AreaInterface;
import dev.warpjar.compiler.signature.Layout;
import dev.warpjar.compiler.signature.MegakernelInterface;
import dev.warpjar.ptx.manifest.AreaManifest;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Gatherers;

/** Writes an area's class. Each kind of member has a writer of its own, called from here. */
public final class AreaClass {
  private static final int FINGERPRINTS_PER_LINE = 6;
  private static final List<String> FIELDS =
      List.of("AREA", "module", "kernels", "stream", "loaded");

  private final ClassName name;
  private final String area;
  private final AreaInterface signatures;
  private final List<AreaInterface.Kernel> kernels;
  private final String areaType;
  private final JavaTypes types;
  private final List<Family> families;
  private final JavaText out = new JavaText(0);

  private AreaClass(
      ClassName name,
      String area,
      AreaInterface signatures,
      Bindings bindings,
      SharedTypes shared) {
    this.name = name;
    this.area = area;
    this.signatures = signatures;
    this.kernels = MegakernelInterface.ordinary(signatures.kernels());
    this.areaType = Names.ofTypes(List.of(name.simple())).claim("Area");
    this.types =
        JavaTypes.ofArea(
            name, areaType, shared.siblings(), new TypeGraph(signatures, bindings), shared);
    this.families = signatures.fromFirstRelease() ? List.of() : Family.among(kernels, types);
  }

  /** Returns the source. */
  public static String source(
      ClassName name,
      String area,
      AreaInterface signatures,
      Bindings bindings,
      SharedTypes shared) {
    return new AreaClass(name, area, signatures, bindings, shared).source();
  }

  private String source() {
    out.javadoc("The kernels of area " + Javadoc.code(area) + ", loaded on one device.");
    types.annotate(out);
    out.line("public final class %s implements %s {", name.simple(), types.lang("AutoCloseable"));
    out.javadoc("The compiled variants and their signatures.");
    out.line("public static final %1$s AREA = new %1$s();", areaType);
    new Constants(types, out).write(signatures.constants(), FIELDS);
    lifetime();

    List<String> reserved = new ArrayList<>(Names.OF_OBJECT);
    reserved.addAll(List.of("close", "module"));
    Names methods = Names.ofMembers(reserved);
    KernelMethods kernelMethods = new KernelMethods(types, out, methods, kernels);
    JavaText others = new JavaText(1);
    new MegakernelMethods(types, others, methods)
        .write(MegakernelInterface.among(signatures.kernels()));
    new VariableMethods(types, others, methods).write(types.graph.variables());
    kernelMethods.claimBetterNames();
    kernelMethods.write();
    out.append(others);
    families.forEach(family -> family.write(out, methods, kernelMethods));
    types.nested().forEach(type -> new TypeDeclarations(types, out.blank()).write(type));
    areaType();
    return types.fileOf(out.line("}"));
  }

  private void lifetime() {
    String self = name.simple();
    String module = types.api("KernelModule");
    String stream = types.api("DeviceStream");
    out.blank().line("private final %s module;", module);
    out.line("private final BindingV1.Kernels kernels;");
    out.line("private final %s stream;", stream);
    out.line("private final %s loaded;", self);
    out.blank().line("private %s(%s module) {", self, module).line("this.module = module;");
    out.line("this.kernels = new BindingV1.Kernels(module, %s);", kernels.size());
    out.line("this.stream = module.device().defaultStream();")
        .line("this.loaded = this;")
        .line("}");
    out.blank().line("private %1$s(%1$s loaded, %2$s stream) {", self, stream);
    out.line("this.module = loaded.module;").line("this.kernels = loaded.kernels;");
    out.line("this.stream = BindingV1.checkStream(loaded.module, stream);")
        .line("this.loaded = loaded;")
        .line("}")
        .blank();
    out.javadoc(
        "Loads the best variant for a device, which keeps it until either is closed.",
        "",
        "@param device where the kernels will run",
        "@return the kernels");
    out.line("public static %s load(%s device) {", self, types.api("Device"));
    out.line("return new %s(device.load(AREA));", self).line("}").blank();
    out.javadoc(
        "Binds these kernels to a stream. Closing what this returns does nothing.",
        "",
        "@param stream where a launch runs that names none",
        "@return the same kernels");
    out.line("public %s on(%s stream) {", self, stream)
        .line("return new %s(this.loaded, stream);", self)
        .line("}");
    out.blank().javadoc("{@return the loaded module, which says what variant runs}");
    out.line("public %s module() {", module).line("return module;").line("}");
    out.blank().line("@%s", types.lang("Override"));
    out.line("public void close() {")
        .line("if (this.loaded == this) {")
        .line("module.close();")
        .line("}")
        .line("}");
  }

  private void areaType() {
    out.blank().javadoc("This area's files, which lie beside this class.");
    out.line("public static final class %s extends BindingV1.Area {", areaType);
    String fingerprints =
        Layout.fingerprintsOf(signatures).keySet().stream()
            .gather(Gatherers.windowFixed(FINGERPRINTS_PER_LINE))
            .map(line -> ",\n          " + JavaText.quote(String.join(" ", line)))
            .collect(Collectors.joining());
    out.line("private %s() {", areaType)
        .line("super(%s%s);", JavaText.quote(area), fingerprints)
        .line("}");
    out.blank().line("@%s", types.lang("Override"));
    out.line(
        "protected %s open(%s file) {", types.library("java.io.InputStream"), types.lang("String"));
    out.line(
        "return %s.class.getResourceAsStream(%s + file);",
        name.simple(), JavaText.quote(name.simple() + AreaManifest.FOLDER_SUFFIX + "/"));
    out.line("}").line("}");
  }
}
