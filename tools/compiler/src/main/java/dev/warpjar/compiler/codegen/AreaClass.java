package dev.warpjar.compiler.codegen;

import dev.warpjar.compiler.signature.AreaInterface;
import dev.warpjar.compiler.signature.MegakernelInterface;
import dev.warpjar.compiler.signature.Member;
import dev.warpjar.ptx.manifest.AreaManifest;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Writes an area's class. Each kind of member has a writer of its own, called from here. */
public final class AreaClass {
  private final ClassName name;
  private final String area;
  private final AreaInterface signatures;
  private final List<AreaInterface.Kernel> kernels;
  private final List<MegakernelInterface> megakernels;
  private final String areaType;
  private final JavaTypes types;
  private final JavaText out = new JavaText(0);

  private AreaClass(ClassName name, Set<String> siblings, String area, AreaInterface signatures) {
    this.name = name;
    this.area = area;
    this.signatures = signatures;
    this.kernels = MegakernelInterface.ordinary(signatures.kernels());
    this.megakernels = MegakernelInterface.among(signatures.kernels());
    this.areaType = Names.ofTypes(List.of(name.simple())).claim("Area");
    List<Member> members = new ArrayList<>();
    kernels.forEach(kernel -> members.addAll(kernel.parameters()));
    megakernels.forEach(megakernel -> members.add(megakernel.state()));
    signatures.variables().stream()
        .filter(VariableMethods::isValue)
        .forEach(variable -> members.add(variable.declaration()));
    this.types = new JavaTypes(name.simple(), siblings, areaType, members);
  }

  /** Returns the source. {@code siblings} are the simple names of the other areas' classes. */
  public static String source(
      ClassName name, Set<String> siblings, String area, AreaInterface signatures) {
    return new AreaClass(name, siblings, area, signatures).source();
  }

  private String source() {
    types.api("BindingV1");
    out.javadoc("The kernels of area " + Javadoc.code(area) + ", loaded on one device.");
    // Users' checkers should leave alone what users cannot edit.
    out.line("@%s({\"all\", \"exports\"})", types.lang("SuppressWarnings"));
    out.line("public final class %s implements %s {", name.simple(), types.lang("AutoCloseable"));
    lifetime();
    List<String> reserved = new ArrayList<>(Names.OF_OBJECT);
    reserved.addAll(List.of("close", "module"));
    Names methods = Names.ofMembers(reserved);
    new KernelMethods(types, out, methods).write(kernels);
    new MegakernelMethods(types, out, methods).write(megakernels);
    new VariableMethods(types, out, methods).write(signatures.variables());
    new NestedTypes(types, out).write();
    areaType();
    out.line("}");

    JavaText file = name.startFile();
    types.imports().forEach(type -> file.line("import %s;", type));
    return file.blank().append(out).toString();
  }

  private void lifetime() {
    String module = types.api("KernelModule");
    out.javadoc("The compiled variants and their signatures.");
    out.line("public static final %1$s AREA = new %1$s();", areaType);
    out.blank().line("private final %s module;", module);
    out.line("private final BindingV1.Kernels kernels;");
    out.blank().line("private %s(%s module) {", name.simple(), module);
    out.line("this.module = module;");
    out.line("this.kernels = new BindingV1.Kernels(module, %s);", kernels.size());
    out.line("}").blank();
    out.javadoc(
        "Loads the best variant for a device, which keeps it until either is closed.",
        "",
        "@param device where the kernels will run",
        "@return the kernels");
    out.line("public static %s load(%s device) {", name.simple(), types.api("Device"));
    out.line("return new %s(device.load(AREA));", name.simple()).line("}");
    out.blank().javadoc("{@return the loaded module, which says what variant runs}");
    out.line("public %s module() {", module).line("return module;").line("}");
    out.blank().line("@%s", types.lang("Override"));
    out.line("public void close() {").line("module.close();").line("}");
  }

  private void areaType() {
    out.blank().javadoc("This area's files, which lie beside this class.");
    out.line("public static final class %s extends BindingV1.Area {", areaType);
    out.line("private %s() {", areaType).line("super(%s);", JavaText.quote(area)).line("}");
    out.blank().line("@%s", types.lang("Override"));
    out.line(
        "protected %s open(%s file) {", types.library("java.io.InputStream"), types.lang("String"));
    out.line(
        "return %s.class.getResourceAsStream(%s + file);",
        name.simple(), JavaText.quote(name.simple() + AreaManifest.FOLDER_SUFFIX + "/"));
    out.line("}").line("}");
  }
}
