package dev.warpjar.backend.fake.driver;

import dev.warpjar.backend.fake.memory.TensorDescriptor;
import dev.warpjar.backend.fake.memory.TensorDescriptor.Field;
import dev.warpjar.fake.DeviceProfile;
import dev.warpjar.model.DriverCodes;
import dev.warpjar.model.DriverException;
import dev.warpjar.spi.DeviceAttribute;
import dev.warpjar.spi.TensorMaps;
import java.util.List;

/** Encodes tensor maps, and refuses those that a driver does. */
record FakeTensorMaps(FakeDriver driver) implements TensorMaps {
  private static final String CALL = "cuTensorMapEncodeTiled";

  /** By {@code CUtensorMapDataType}, whose order is not that of PTX. */
  private static final List<String> TYPES =
      List.of(
          "u8",
          "u16",
          "u32",
          "s32",
          "u64",
          "s64",
          "f16",
          "f32",
          "f64",
          "bf16",
          "f32.ftz",
          "tf32",
          "tf32.ftz");

  @Override
  public byte[] encodeTiled(long context, Tiled tensor) {
    DeviceProfile profile = driver.usable(context, CALL).machine.profile();
    if (profile.capability().major() < 9) {
      throw new DriverException(DriverCodes.NOT_SUPPORTED, CALL, "");
    }
    int rank = tensor.sizes().length;
    require(
        rank >= 1
            && rank <= TensorDescriptor.MOST_DIMENSIONS
            && isUpTo(tensor.dataType() + 1, TYPES.size())
            && isUpTo(tensor.swizzle() + 1, 4)
            && isUpTo(tensor.l2Promotion() + 1, 4));
    String type = TYPES.get(tensor.dataType());
    TensorDescriptor map = TensorDescriptor.ofZeros();
    map.set(Field.GLOBAL_ADDRESS, 0, tensor.address());
    map.set(Field.RANK, 0, rank - 1);
    map.set(Field.ELEMTYPE, 0, TensorDescriptor.TYPES.indexOf(type));
    map.set(Field.SWIZZLE_MODE, 0, tensor.swizzle());
    map.set(Field.FILL_MODE, 0, tensor.fillsWithNan() ? 1 : 0);
    long boxBytes = map.elementBytes();
    for (int i = 0; i < rank; i++) {
      require(
          isUpTo(tensor.sizes()[i], 1L << 32)
              && isUpTo(tensor.box()[i], 256)
              && isUpTo(tensor.steps()[i], 8));
      map.set(Field.GLOBAL_DIM, i, tensor.sizes()[i]);
      map.set(Field.BOX_DIM, i, tensor.box()[i]);
      map.set(Field.ELEMENT_STRIDE, i, tensor.steps()[i]);
      if (i > 0) {
        map.set(Field.GLOBAL_STRIDE, i - 1, tensor.strides()[i]);
      }
      boxBytes *= tensor.box()[i] / tensor.steps()[i];
    }
    require(
        map.isValid()
            && (type.contains("f") || !tensor.fillsWithNan())
            && boxBytes <= profile.attribute(DeviceAttribute.MAX_SHARED_MEMORY_PER_MULTIPROCESSOR));
    return map.page().bytes;
  }

  private static boolean isUpTo(long value, long most) {
    return value >= 1 && value <= most;
  }

  private static void require(boolean holds) {
    if (!holds) {
      throw new DriverException(DriverCodes.INVALID_VALUE, CALL, "");
    }
  }
}
