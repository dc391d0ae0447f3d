package dev.warpjar.backend.fake.differential;

import dev.warpjar.DeviceArray;
import dev.warpjar.Launch;
import dev.warpjar.Scope;
import dev.warpjar.TensorMap;
import dev.warpjar.fake.kernels.HopperCopies;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;

/** Tensor copies with seeded shapes. Most tiles lie over an edge. */
final class TileExperiments {
  private static final int ROOM_BYTES = 16 << 10;
  private static final List<String> OPERATIONS =
      List.of("store", "add", "min", "max", "and", "or", "xor", "inc", "dec");
  private static final List<String> TYPES =
      List.of("u8", "u16", "s32", "u32", "s64", "u64", "f16", "bf16", "f32", "tf32", "f64");
  private static final Map<String, String> REDUCTIONS =
      Map.of(
          "s32",
          "add min max and or xor",
          "u32",
          "add min max inc dec",
          "s64",
          "min max",
          "u64",
          "add min max and or xor",
          "f16",
          "add min max",
          "bf16",
          "add min max",
          "f32",
          "add");

  private TileExperiments() {}

  static List<Experiment> all() {
    List<Experiment> all = new ArrayList<>();
    for (String type : TYPES) {
      for (int rank = 1; rank <= 5; rank++) {
        for (TensorMap.Swizzle swizzle : TensorMap.Swizzle.values()) {
          all.add(experiment("load", type, rank, swizzle));
          all.add(experiment("store", type, rank, swizzle));
        }
      }
      for (String operation :
          REDUCTIONS.containsKey(type) ? REDUCTIONS.get(type).split(" ", -1) : new String[0]) {
        all.add(experiment(operation, type, 2, TensorMap.Swizzle.BYTES_64));
      }
    }
    return all;
  }

  private static Experiment experiment(
      String operation, String type, int rank, TensorMap.Swizzle swizzle) {
    String name = "%s of %s, rank %d, swizzle %s".formatted(operation, type, rank, swizzle);
    return new Experiment(
        name,
        device -> {
          try (Scope scope = device.newScope()) {
            return run(
                HopperCopies.load(device),
                scope,
                new Random(name.hashCode()),
                operation,
                type,
                rank,
                swizzle);
          }
        });
  }

  private static byte[] run(
      HopperCopies kernels,
      Scope scope,
      Random random,
      String operation,
      String type,
      int rank,
      TensorMap.Swizzle swizzle) {
    boolean loads = operation.equals("load");
    int elementBytes = Integer.parseInt(type.replaceAll("\\D", "")) / Byte.SIZE;
    int piece = 16 / elementBytes;
    int pieces =
        swizzle == TensorMap.Swizzle.NONE
            ? 6
            : Integer.parseInt(swizzle.name().replaceAll("\\D", "")) / 16;
    long[] sizes = new long[rank];
    int[] box = new int[rank];
    int[] at = new int[5];
    long[] strides = new long[rank - 1];
    int[] steps = new int[rank - 1];
    box[0] = piece * (random.nextBoolean() ? pieces : 1 + random.nextInt(pieces));
    sizes[0] = piece + 1L + random.nextInt(2 * box[0]);
    at[0] = piece * random.nextInt(loads ? -1 : 0, 2);
    int bytes = box[0] * elementBytes;
    long reach = (sizes[0] / piece + 1) * piece;
    for (int i = 1; i < rank; i++) {
      int most = rank == 2 ? 20 : rank == 3 ? 6 : 3;
      box[i] = 1 + random.nextInt(most);
      sizes[i] = 2L + random.nextInt(most);
      at[i] = random.nextInt(loads ? -1 : 0, 2);
      steps[i - 1] = random.nextInt(3) == 0 ? 2 + random.nextInt(2) : 1;
      strides[i - 1] = reach + (long) piece * random.nextInt(2);
      reach = strides[i - 1] * sizes[i];
      bytes *= Math.ceilDiv(box[i], steps[i - 1]);
    }
    DeviceArray.OfByte tensor = scope.upload(randomBytes(random, (int) reach * elementBytes));
    DeviceArray.OfByte room = scope.upload(randomBytes(random, ROOM_BYTES));
    TensorMap map =
        typed(tensor, type, sizes)
            .withStrides(strides)
            .withBox(box)
            .withSteps(steps)
            .withSwizzle(swizzle)
            .withFill(
                type.contains("f") && random.nextBoolean()
                    ? TensorMap.Fill.NAN
                    : TensorMap.Fill.ZEROS);
    int offset = 128 * random.nextInt(8);
    if (loads) {
      kernels.tile_load(
          Launch.of(1, 128), map, rank, scope.upload(at), offset, bytes, room.asInts());
      return room.toArray();
    }
    kernels.tile_store(
        Launch.of(1, 128),
        map,
        rank,
        scope.upload(at),
        offset,
        OPERATIONS.indexOf(operation),
        room.asInts());
    return tensor.toArray();
  }

  private static TensorMap typed(DeviceArray bytes, String type, long[] sizes) {
    TensorMap map =
        TensorMap.of(
            switch (type) {
              case "u8" -> bytes;
              case "u16" -> bytes.asShorts();
              case "s32", "u32" -> bytes.asInts();
              case "s64", "u64" -> bytes.asLongs();
              case "f16" -> bytes.asHalves();
              case "bf16" -> bytes.asBFloat16s();
              case "f64" -> bytes.asDoubles();
              default -> bytes.asFloats();
            },
            sizes);
    return type.equals("tf32") ? map.asTf32() : type.startsWith("u") ? map.asUnsigned() : map;
  }

  private static byte[] randomBytes(Random random, int count) {
    byte[] bytes = new byte[count];
    random.nextBytes(bytes);
    return bytes;
  }
}
