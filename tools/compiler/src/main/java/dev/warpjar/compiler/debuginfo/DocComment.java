package dev.warpjar.compiler.debuginfo;

import dev.warpjar.compiler.model.BuildException;
import dev.warpjar.compiler.signature.CType;
import dev.warpjar.compiler.signature.Member;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The comment above a declaration.
 *
 * @param text without comment marks and {@code @nullable} lines
 * @param nullable the names that those lines list
 */
record DocComment(String text, Set<String> nullable) {
  static final DocComment NONE = new DocComment("", Set.of());

  private static final Pattern NULLABLE =
      Pattern.compile("(?m)(?:^|[ \\t])[@\\\\]nullable\\b(.*)$");

  static DocComment parse(String text) {
    Set<String> names = new LinkedHashSet<>();
    Matcher tag = NULLABLE.matcher(text);
    while (tag.find()) {
      names.addAll(List.of(tag.group(1).strip().split("[\\s,]+", -1)));
    }
    return new DocComment(tag.replaceAll("").strip(), names);
  }

  /** Returns the members, with those that this comment lists marked. */
  List<Member> markNullable(String owner, List<Member> members) {
    Set<String> unmatched = new LinkedHashSet<>(nullable);
    List<Member> marked = new ArrayList<>();
    for (Member member : members) {
      CType type = member.type() instanceof CType.Array array ? array.innermost() : member.type();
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
