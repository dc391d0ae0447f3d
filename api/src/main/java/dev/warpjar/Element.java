package dev.warpjar;

/**
 * What the elements of a {@link DeviceArray} are.
 *
 * @param layout tells apart the structs of one name and size
 */
record Element(int bytes, String plural, long layout) {
  static final Element BYTE = new Element(1, "bytes", 0);
  static final Element SHORT = new Element(2, "shorts", 0);
  static final Element INT = new Element(4, "ints", 0);
  static final Element LONG = new Element(8, "longs", 0);
  static final Element FLOAT = new Element(4, "floats", 0);
  static final Element DOUBLE = new Element(8, "doubles", 0);
  static final Element HALF = new Element(2, "halves", 0);
  static final Element BFLOAT16 = new Element(2, "bfloat16s", 0);

  static final Element E4M3 = new Element(1, "e4m3s", 0);
  static final Element E5M2 = new Element(1, "e5m2s", 0);

  String describe(long length) {
    return "array of " + length + " " + plural;
  }

  /** As {@code equals}, whose first call would add the linking of a record's methods to a start. */
  boolean isSameAs(Element other) {
    return layout == other.layout && plural.equals(other.plural);
  }
}
