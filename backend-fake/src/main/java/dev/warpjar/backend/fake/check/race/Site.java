package dev.warpjar.backend.fake.check.race;

/** An access's instruction and manner, packed into an int. */
public final class Site {
  /** It is atomic with its block's strong accesses. */
  public static final int STRONG = 1;

  /** It is atomic with every block's. */
  public static final int WIDE = 2;

  public static final int VOLATILE = 4;

  /** It reads and writes in one step. */
  public static final int UPDATE = 8;

  /** It wrote the value that was there already. */
  static final int SILENT = 16;

  /** A strong read has since seen what it wrote. */
  static final int SEEN = 32;

  /** Its bytes need no proxy fence: it is a {@code cp.async}, or a copy has overwritten them. */
  static final int COPIED = 64;

  private static final int FLAG_BITS = 7;

  private Site() {}

  public static int of(int position, int flags) {
    return position << FLAG_BITS | flags;
  }

  public static int position(int site) {
    return site >>> FLAG_BITS;
  }

  public static boolean has(int site, int flag) {
    return (site & flag) != 0;
  }
}
