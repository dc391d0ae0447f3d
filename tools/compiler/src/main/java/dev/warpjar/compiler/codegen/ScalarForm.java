package dev.warpjar.compiler.codegen;

import dev.warpjar.compiler.signature.CType.Scalar;

/**
 * How a scalar appears in Java. Unsigned integers keep their bits in the signed type of their size.
 *
 * @param accessor what follows {@code put} and {@code get} in the binding's methods
 * @param array what follows {@code DeviceArray.Of}
 */
record ScalarForm(String type, String boxed, String accessor, String array) {
  static ScalarForm of(Scalar scalar) {
    return switch (scalar) {
      case BOOL -> new ScalarForm("boolean", "Boolean", "Boolean", "Byte");
      case I8, U8, E8M0 -> new ScalarForm("byte", "Byte", "Byte", "Byte");
      case I16, U16 -> new ScalarForm("short", "Short", "Short", "Short");
      case I32, U32 -> new ScalarForm("int", "Integer", "Int", "Int");
      case I64, U64, WORD -> new ScalarForm("long", "Long", "Long", "Long");
      case E4M3 -> new ScalarForm("float", "Float", "E4m3", "E4m3");
      case E5M2 -> new ScalarForm("float", "Float", "E5m2", "E5m2");
      case F16 -> new ScalarForm("float", "Float", "Half", "Half");
      case BF16 -> new ScalarForm("float", "Float", "BFloat16", "BFloat16");
      case F32 -> new ScalarForm("float", "Float", "Float", "Float");
      case F64 -> new ScalarForm("double", "Double", "Double", "Double");
    };
  }

  /** Returns the method of {@code DeviceArray} that views bytes as these. */
  String view() {
    return array.equals("Half") ? "asHalves" : "as" + array + "s";
  }
}
