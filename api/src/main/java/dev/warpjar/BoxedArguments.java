package dev.warpjar;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import dev.warpjar.ptx.KernelParameter;
import dev.warpjar.ptx.KernelParameter.Kind;
import dev.warpjar.ptx.KernelSignature;
import dev.warpjar.ptx.syntax.CppNames;
import dev.warpjar.spi.TensorMaps;
import java.lang.foreign.MemorySegment;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Checks the arguments of {@link Kernel#launch} against a signature, and writes them. */
final class BoxedArguments {
  private BoxedArguments() {}

  static void write(
      BindingV1.Call call, KernelSignature signature, @Nullable Object @Nullable [] arguments) {
    // Java passes a lone null as the array itself.
    @Nullable Object[] values = arguments != null ? arguments : new @Nullable Object[1];
    List<KernelParameter> parameters = signature.parameters();
    if (values.length != parameters.size()) {
      throw new IllegalArgumentException(
          "%s takes %d arguments and was given %d. Pass one for each parameter."
              .formatted(CppNames.declaration(signature), parameters.size(), values.length));
    }
    for (int i = 0; i < values.length; i++) {
      KernelParameter parameter = parameters.get(i);
      if (!tryWrite(call.argument(i), parameter, values[i])) {
        throw new IllegalArgumentException(
            "Argument %d of %s is %s, but its parameter is %s. Pass %s."
                .formatted(
                    i + 1,
                    CppNames.of(signature.name()),
                    describe(values[i]),
                    CppNames.declaration(parameter),
                    wanted(parameter)));
      }
    }
  }

  private static boolean tryWrite(
      BindingV1.Writer out, KernelParameter parameter, @Nullable Object value) {
    switch (value) {
      case Boolean flag when fits(parameter, Kind.INTEGER, 1) -> out.putBoolean(0, flag);
      case Byte number when fits(parameter, Kind.INTEGER, 1) -> out.putByte(0, number);
      case Short number when parameter.sizeBytes() == 2 -> out.putShort(0, number);
      case Integer number when fits(parameter, Kind.INTEGER, 4) -> out.putInt(0, number);
      case Long number when fits(parameter, Kind.INTEGER, 8) -> out.putLong(0, number);
      case Float number when fits(parameter, Kind.FLOAT, 4) -> out.putFloat(0, number);
      case Double number when fits(parameter, Kind.FLOAT, 8) -> out.putDouble(0, number);
      case DeviceArray array when mayBePointer(parameter) -> out.putArray(0, array, 1);
      case TensorMap map when fits(parameter, Kind.BYTES, TensorMaps.BYTES) ->
          BindingV1.write(TensorMap.TYPE, map, out, 0);
      case byte[] bytes when fits(parameter, Kind.BYTES, bytes.length) -> putBytes(out, bytes);
      case MemorySegment bytes when fits(parameter, Kind.BYTES, bytes.byteSize()) ->
          putBytes(out, bytes.toArray(JAVA_BYTE));
      case null, default -> {
        return value == null && mayBePointer(parameter); // Its bytes are zero already.
      }
    }
    return true;
  }

  private static void putBytes(BindingV1.Writer out, byte[] bytes) {
    for (int i = 0; i < bytes.length; i++) {
      out.putByte(i, bytes[i]);
    }
  }

  private static boolean fits(KernelParameter parameter, Kind kind, long bytes) {
    return parameter.sizeBytes() == bytes
        && (parameter.kind() == kind || parameter.kind() == Kind.BYTES);
  }

  private static boolean mayBePointer(KernelParameter parameter) {
    return parameter.sizeBytes() == Long.BYTES && parameter.kind() != Kind.FLOAT;
  }

  private static String describe(@Nullable Object value) {
    return switch (value) {
      case null -> "null";
      case DeviceArray array -> "an " + array;
      case byte[] bytes -> "a byte[] of " + bytes.length;
      case MemorySegment bytes -> "a MemorySegment of " + bytes.byteSize() + " bytes";
      default -> "of type " + value.getClass().getSimpleName();
    };
  }

  private static String wanted(KernelParameter parameter) {
    int size = parameter.sizeBytes();
    return switch (parameter.kind()) {
      case POINTER -> "a DeviceArray, such as Device.upload returns";
      case FLOAT -> size == 8 ? "a double" : size == 4 ? "a float" : "its bits as a short";
      case BYTES ->
          "a byte[] or a MemorySegment of "
              + size
              + " bytes"
              + (size == TensorMaps.BYTES ? ", or a TensorMap" : "");
      case INTEGER ->
          switch (size) {
            case 1 -> "a byte or a boolean";
            case 2 -> "a short";
            case 4 -> "an int";
            default -> "a long, or a DeviceArray if it is a pointer";
          };
    };
  }
}
