package dev.warpjar.compiler.codegen;

import java.text.Normalizer;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import javax.lang.model.SourceVersion;

/** Hands out the Java names of one scope, each legal and each once. */
final class Names {
  /** What a class inherits, so that no method or record component may be named so. */
  static final List<String> OF_OBJECT =
      List.of(
          "clone", "finalize", "getClass", "hashCode", "notify", "notifyAll", "toString", "wait");

  private final Set<String> taken = new HashSet<>();
  private final boolean caseCounts;

  private Names(Collection<String> reserved, boolean caseCounts) {
    this.caseCounts = caseCounts;
    reserved.forEach(name -> taken.add(key(name)));
  }

  static Names ofMembers(Collection<String> reserved) {
    return new Names(reserved, true);
  }

  /** Types become files, and some file systems ignore case. */
  static Names ofTypes(Collection<String> reserved) {
    return new Names(reserved, false);
  }

  private String key(String name) {
    return caseCounts ? name : name.toLowerCase(Locale.ROOT);
  }

  /** Returns the name as it is if it can, else with an underscore and perhaps a number. */
  String claim(String wanted) {
    String base = identifier(wanted);
    String name = base;
    for (int i = 1; SourceVersion.isKeyword(name) || !taken.add(key(name)); i++) {
      name = base + "_" + (i == 1 ? "" : i);
    }
    return name;
  }

  /** Spells {@code fill<unsigned int, -4>} as {@code fill_unsigned_int_minus4}. */
  static String identifier(String text) {
    if (text.matches("[\\p{L}_][\\p{L}\\p{Nd}_]*")) {
      return text;
    }
    String name =
        text.replaceAll("-(?=[0-9])", " minus")
            .replace("*", " ptr ")
            .replaceAll("[^\\p{L}\\p{Nd}]+", " ")
            .strip()
            .replace(' ', '_');
    return name.isEmpty() || Character.isDigit(name.codePointAt(0)) ? "_" + name : name;
  }

  /** Spells {@code flou_léger} as {@code FlouLeger}. */
  static String typeName(String text) {
    String plain = Normalizer.normalize(text, Normalizer.Form.NFD).replaceAll("\\p{M}", "");
    StringBuilder name = new StringBuilder();
    for (String word :
        Normalizer.normalize(plain, Normalizer.Form.NFC).split("[^\\p{L}\\p{Nd}]+", -1)) {
      if (!word.isEmpty()) {
        int first = word.codePointAt(0);
        name.appendCodePoint(Character.toUpperCase(first))
            .append(word, Character.charCount(first), word.length());
      }
    }
    return name.isEmpty() || Character.isDigit(name.codePointAt(0))
        ? "Cuda" + name
        : name.toString();
  }
}
