package dev.warpjar;

/** The element types of {@link DeviceArray}. */
enum Element {
  BYTE(1, "bytes"),
  SHORT(2, "shorts"),
  INT(4, "ints"),
  LONG(8, "longs"),
  FLOAT(4, "floats"),
  DOUBLE(8, "doubles"),
  HALF(2, "halves"),
  BFLOAT16(2, "bfloat16s");

  final int bytes;
  final String plural;

  Element(int bytes, String plural) {
    this.bytes = bytes;
    this.plural = plural;
  }

  String describe(long length) {
    return "array of " + length + " " + plural;
  }
}
