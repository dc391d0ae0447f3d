package dev.warpjar.backend.fake.memory;

import java.util.Locale;

/** A state space, and where generic addresses show it. */
public enum Space {
  GENERIC(0),
  GLOBAL(0),
  /** Its variables lie among the global ones, and cannot be written. */
  CONST(0),
  SHARED(0x7F10_0000_0000L),
  LOCAL(0x7F20_0000_0000L),
  /** A kernel's parameters. Those of other functions are local. */
  PARAM(0x7F30_0000_0000L);

  /** Where the addresses of functions start. No memory lies there. */
  public static final long CODE = 0x7F40_0000_0000L;

  private static final int WINDOW_BITS = 35;

  /** What turns an address in this space into a generic one. */
  public final long window;

  Space(long window) {
    this.window = window;
  }

  /** Returns the space of a generic address. One that has strayed a little keeps its space. */
  public static Space of(long address) {
    if (SHARED.shows(address)) {
      return SHARED;
    }
    return LOCAL.shows(address) ? LOCAL : PARAM.shows(address) ? PARAM : GLOBAL;
  }

  private boolean shows(long address) {
    return (address - window + (1L << WINDOW_BITS)) >>> (WINDOW_BITS + 1) == 0;
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
