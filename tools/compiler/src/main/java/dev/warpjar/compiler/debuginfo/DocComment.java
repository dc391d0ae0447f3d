package dev.warpjar.compiler.debuginfo;

import dev.warpjar.compiler.model.BuildException;
import dev.warpjar.compiler.signature.CType;
import dev.warpjar.compiler.signature.Member;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * The comment above a declaration.
 *
 * @param text without comment marks and the lines of Warpjar's tags
 * @param nullable the names that {@code @nullable} lists, those with a {@code ::} included
 * @param javaName what {@code @javaName} gives, or empty
 * @param constants the names that {@code @javaConstant} lists
 */
record DocComment(String text, Set<String> nullable, String javaName, Set<String> constants) {
  static final DocComment NONE = new DocComment("", Set.of(), "", Set.of());

  static final Pattern TAG =
      Pattern.compile("(?m)(?:^|[ \\t])[@\\\\](nullable|javaName|javaConstant)\\b(.*)$");

  static DocComment parse(String text) {
    String javaName = String.join(" ", listed(text, "javaName"));
    return new DocComment(
        TAG.matcher(text).replaceAll("").strip(),
        listed(text, "nullable"),
        javaName,
        listed(text, "javaConstant"));
  }

  /** Splits at commas and blanks, but not within a template's arguments. */
  private static Set<String> listed(String text, String tag) {
    Set<String> names = new LinkedHashSet<>();
    TAG.matcher(text)
        .results()
        .filter(found -> found.group(1).equals(tag))
        .forEach(
            found -> names.addAll(List.of(found.group(2).strip().split("[\\s,]+(?![^<]*>)", -1))));
    return names;
  }

  /** Returns a comment that lists these as nullable too. */
  DocComment withNullable(Collection<String> more) {
    Set<String> all = new LinkedHashSet<>(nullable);
    all.addAll(more);
    return new DocComment(text, all, javaName, constants);
  }

  /** Returns the members, with those that this comment lists marked. */
  List<Member> markNullable(String owner, List<Member> members) {
    Set<String> unmatched = new LinkedHashSet<>(nullable);
    unmatched.removeIf(name -> name.contains("::"));
    List<Member> marked = new ArrayList<>();
    for (Member member : members) {
      CType type = member.type().innermost();
      boolean listed = nullable.contains(member.name());
      // In a template the name may be a pointer in other instances only.
      if (type instanceof CType.Pointer || owner.contains("<")) {
        unmatched.remove(member.name());
      }
      marked.add(listed && type instanceof CType.Pointer ? member.asNullable() : member);
    }
    if (!unmatched.isEmpty()) {
      throw new BuildException(
          "the comment on %s says @nullable '%s', which is not one of its pointers: list only names after the tag"
              .formatted(owner, unmatched.iterator().next()));
    }
    return marked;
  }
}
