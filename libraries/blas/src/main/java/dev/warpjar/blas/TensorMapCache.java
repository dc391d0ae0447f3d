package dev.warpjar.blas;

import dev.warpjar.DeviceArray;
import dev.warpjar.TensorMap;
import java.util.LinkedHashMap;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A stream's latest tensor maps, so that a product of arrays that it has seen allocates nothing.
 */
final class TensorMapCache {
  /** Enough for every matrix of a large model. */
  private static final int MAX_MAPS = 4096;

  private final LinkedHashMap<Key, TensorMap> maps = new LinkedHashMap<>(16, 0.75f, true);
  private final Key probe = new Key();

  /** How a kernel copies a matrix: in boxes of so many stored columns and rows. */
  record Tiling(Storage storage, Precision type, int columns, int rows) {
    TensorMap over(DeviceArray array) {
      // A kernel takes matrix 0 of an operand that a batch shares.
      int count = storage.stride() == 0 ? 1 : storage.count();
      TensorMap map =
          TensorMap.of(array, storage.columns(), storage.rows(), count)
              .withStrides(storage.leading(), count == 1 ? storage.leading() : storage.stride())
              .withBox(columns, rows, 1)
              .withSwizzle(TensorMap.Swizzle.BYTES_128)
              .withL2Promotion(256);
      return type == Precision.TF32 ? map.asTf32() : map;
    }
  }

  private static final class Key {
    @Nullable DeviceArray array;
    @Nullable Tiling tiling;

    @Override
    public boolean equals(Object other) {
      return other instanceof Key key
          && Objects.equals(array, key.array)
          && Objects.equals(tiling, key.tiling);
    }

    @Override
    public int hashCode() {
      return Objects.hashCode(array) * 31 + Objects.hashCode(tiling);
    }
  }

  TensorMap get(DeviceArray array, Tiling tiling) {
    probe.array = array;
    probe.tiling = tiling;
    TensorMap map = maps.get(probe);
    if (map == null) {
      map = tiling.over(array);
      Key key = new Key();
      key.array = array;
      key.tiling = tiling;
      maps.put(key, map);
      if (maps.size() > MAX_MAPS) {
        maps.pollFirstEntry();
      }
    }
    return map;
  }
}
