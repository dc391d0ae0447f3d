package dev.warpjar.compiler.codegen;

/**
 * The choices that shape all classes of a build.
 *
 * @param version 1 keeps all that release 0.1.0 generated, and 2 is free of it
 * @param marksNullness whether JSpecify's annotations may be used
 */
public record Bindings(int version, boolean marksNullness) {
  public static final int LATEST = 2;

  boolean keepsFirstRelease() {
    return version == 1;
  }
}
