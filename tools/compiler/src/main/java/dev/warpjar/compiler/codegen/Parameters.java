package dev.warpjar.compiler.codegen;

import dev.warpjar.compiler.signature.AreaInterface.Kernel;
import dev.warpjar.compiler.signature.Member;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The parameters of a method that launches a kernel: the launch, and then the kernel's own. */
record Parameters(
    String launch, List<String> names, List<Member> members, List<String> declarations) {
  static Parameters of(Kernel kernel, Names locals, JavaTypes types) {
    return of(
        kernel.parameters(), kernel.parameters().stream().map(types::of).toList(), locals, types);
  }

  static Parameters of(
      List<Member> members, List<String> javaTypes, Names locals, JavaTypes types) {
    List<String> names = members.stream().map(member -> locals.claim(member.name())).toList();
    String launch = locals.claim("launch");
    List<String> declarations = new ArrayList<>(List.of(types.api("Launch") + " " + launch));
    for (int i = 0; i < names.size(); i++) {
      declarations.add(javaTypes.get(i) + " " + names.get(i));
    }
    return new Parameters(launch, names, members, declarations);
  }

  Javadoc describe(Javadoc doc) {
    doc.tag("@param " + launch + " the grid, the block and the stream");
    for (int i = 0; i < names.size(); i++) {
      doc.parameter(names.get(i), members.get(i));
    }
    return doc;
  }

  /** Returns the arguments of a call with the same launch. */
  String passOn(List<String> values) {
    return Stream.concat(Stream.of(launch), values.stream()).collect(Collectors.joining(", "));
  }
}
