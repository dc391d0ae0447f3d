package dev.warpjar.algorithms;

import dev.warpjar.DeviceArray;
import dev.warpjar.Kernel;
import dev.warpjar.Launch;
import dev.warpjar.Scope;
import dev.warpjar.algorithms.kernels.Sort16;
import dev.warpjar.algorithms.kernels.Sort32;
import dev.warpjar.algorithms.kernels.Sort64;
import dev.warpjar.area.KernelArea;
import org.jspecify.annotations.Nullable;

/** Launches the kernels of sort.cuh, whose sizes these are. */
final class RadixSort {
  private static final int FEW = 2048;
  private static final int DIGITS = 256;
  private static final int PASS_THREADS = 384;
  private static final int BYTES_PER_THREAD = 96;
  private static final int BYTES_PER_THREAD_WITH_VALUES = 80;
  private static final int KEYS_PER_COUNTING_BLOCK = 4096;
  private static final int COUNTING_BLOCKS_PER_MULTIPROCESSOR = 8;

  private final Setting setting;
  private final DeviceArray keys;
  private final long n;
  private final int keyBytes;
  private final int traits;
  private final KernelArea area;

  RadixSort(Setting setting, DeviceArray keys, Scalar type) {
    this.setting = setting;
    this.keys = keys;
    this.n = keys.length();
    this.keyBytes = type.bytes;
    this.traits = setting.traitsOf(type) | (setting.isDescending() ? Traits.REVERSED : 0);
    this.area = keyBytes == 2 ? Sort16.AREA : keyBytes == 4 ? Sort32.AREA : Sort64.AREA;
  }

  /** Values of other sizes than the kernels move follow their positions. */
  void sortPairs(DeviceArray values, DeviceArray sortedKeys, DeviceArray sortedValues) {
    if (Scalar.hasWordsOf(values, 4) || Scalar.hasWordsOf(values, 8)) {
      sort(sortedKeys, values, sortedValues);
      return;
    }
    try (Scope scratch = setting.newScratch()) {
      DeviceArray positions = n > 1L << 31 ? scratch.allocateLongs(n) : scratch.allocateInts(n);
      DeviceArray copy =
          values.overlaps(sortedValues) ? scratch.allocateBytes(values.byteSize()) : null;
      sort(sortedKeys, null, positions);
      if (copy != null) {
        values.asBytes().copyTo(copy, setting.stream());
      }
      Selections.gather(setting, copy == null ? values : copy, n, positions, sortedValues);
    }
  }

  /** Without {@code values}, {@code sortedValues} gets positions. */
  void sort(
      @Nullable DeviceArray sortedKeys,
      @Nullable DeviceArray values,
      @Nullable DeviceArray sortedValues) {
    int valueBytes = sortedValues == null ? 0 : Scalar.bytesOf(sortedValues);
    if (n > FEW) {
      sortInPasses(sortedKeys, values, sortedValues, valueBytes);
    } else if (n > 0) {
      setting
          .kernel(area, "sortInOneBlock")
          .launch(
              setting.blocks(1),
              keys,
              sortedKeys,
              values,
              sortedValues,
              (int) n,
              traits | (valueBytes == 8 ? Traits.LONG_POSITIONS : 0));
    }
  }

  /** The passes are even in number, so they go to a spare array and back. */
  private void sortInPasses(
      @Nullable DeviceArray sortedKeys,
      @Nullable DeviceArray values,
      @Nullable DeviceArray sortedValues,
      int valueBytes) {
    Kernel sortPass =
        setting.kernel(
            area,
            valueBytes == 0 ? "sortKeys" : valueBytes == 4 ? "sortWithInts" : "sortWithLongs");
    long tiles =
        Math.ceilDiv(
            n,
            PASS_THREADS
                * ((valueBytes == 0 ? BYTES_PER_THREAD : BYTES_PER_THREAD_WITH_VALUES)
                    / Math.max(4, Math.max(keyBytes, valueBytes))));
    long counters =
        Math.min(
            Math.ceilDiv(n, KEYS_PER_COUNTING_BLOCK),
            (long) COUNTING_BLOCKS_PER_MULTIPROCESSOR * setting.multiprocessors());
    try (Scope scratch = setting.newScratch()) {
      DeviceArray spareKeys = scratch.allocateBytes(n * keyBytes);
      DeviceArray homeKeys =
          sortedKeys != null || keyBytes == 2 ? sortedKeys : scratch.allocateBytes(n * keyBytes);
      DeviceArray spareValues = valueBytes == 0 ? null : scratch.allocateBytes(n * valueBytes);
      DeviceArray.OfLong words = scratch.allocateLongs(DIGITS * (keyBytes + tiles));
      DeviceArray.OfLong totals = words.slice(0, (long) DIGITS * keyBytes);
      DeviceArray.OfLong states = words.slice(totals.length(), DIGITS * tiles);

      totals.fill(0, setting.stream());
      setting
          .kernel(area, "countAllDigits")
          .launch(setting.blocks(counters), keys, n, traits, totals, states, states.length());
      Launch launch = setting.blocks(tiles, PASS_THREADS);
      for (int pass = 0; pass < keyBytes; pass += 2) {
        sortPass.launch(
            launch,
            pass == 0 ? keys : homeKeys,
            spareKeys,
            pass == 0 ? values : sortedValues,
            spareValues,
            n,
            traits,
            pass,
            totals,
            states);
        sortPass.launch(
            launch,
            spareKeys,
            pass + 2 == keyBytes ? sortedKeys : homeKeys,
            spareValues,
            sortedValues,
            n,
            traits,
            pass + 1,
            totals,
            states);
      }
    }
  }
}
