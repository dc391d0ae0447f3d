package dev.warpjar.maven;

import java.util.List;

/** The settings of one area, as Maven fills them in from an {@code <area>} element. */
public final class Area {
  String name = "";
  List<String> tiers = List.of();
  List<String> cubins = List.of();
  List<String> defines = List.of();
  List<String> nvccArgs = List.of();
}
