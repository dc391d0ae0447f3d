package dev.warpjar.compiler.codegen;

import java.io.ByteArrayOutputStream;
import java.io.File;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import javax.tools.ToolProvider;

/** Compiles generated sources with every warning on. */
public final class StrictJavac {
  private StrictJavac() {}

  public static String complaints(List<Path> sources, Path classes) {
    String path =
        System.getProperty("jdk.module.path", "")
            + File.pathSeparator
            + System.getProperty("java.class.path");
    List<String> arguments =
        new ArrayList<>(List.of("-Xlint:all,-path", "-Xdoclint:all/protected", "-proc:none"));
    arguments.addAll(List.of("-encoding", "US-ASCII", "-cp", path, "-d", classes.toString()));
    sources.forEach(source -> arguments.add(source.toString()));
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    ToolProvider.getSystemJavaCompiler().run(null, out, out, arguments.toArray(String[]::new));
    return out.toString(Charset.defaultCharset());
  }
}
