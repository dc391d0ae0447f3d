package dev.warpjar.backend.fake.link;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Recovers the C++ name of a variable that a function declares. */
final class SourceNames {
  // _ZZ6matmulE4tile is the variable "tile" of the function "matmul". A suffix counts namesakes.
  private static final Pattern LAST_NAME = Pattern.compile("E([1-9][0-9]{0,2})(?=(\\w+)$)");

  private SourceNames() {}

  /** Returns the name itself if it has another form. */
  static String of(String mangled) {
    Matcher candidate = LAST_NAME.matcher(mangled);
    while (mangled.startsWith("_ZZ") && candidate.find()) {
      int length = Integer.parseInt(candidate.group(1));
      String rest = candidate.group(2);
      if (length <= rest.length() && rest.substring(length).matches("(_+[0-9]+_?)?")) {
        return rest.substring(0, length);
      }
    }
    return mangled;
  }
}
