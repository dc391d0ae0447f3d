package dev.warpjar.blas;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertAll;
import static org.junit.jupiter.api.Assumptions.abort;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.sun.management.ThreadMXBean;
import dev.warpjar.Backends;
import dev.warpjar.Device;
import dev.warpjar.DeviceArray;
import dev.warpjar.DeviceGraph;
import dev.warpjar.DeviceOptions;
import dev.warpjar.DeviceStream;
import dev.warpjar.model.NoDeviceException;
import dev.warpjar.ptx.PtxTier;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Every path on a real GPU. Skipped without one, or for a library that is not installed. */
class OnGpuTest {
  private static Device open(String backend, MatmulPath path, DeviceOptions options) {
    try {
      Device device = Device.open(Backends.named(backend), options);
      if (path != MatmulPath.WARPJAR && !Backends.evidence().orElseThrow().isComplete()) {
        device.close();
        abort("cuBLAS is not installed");
      }
      return device;
    } catch (NoDeviceException e) {
      return abort(e.getMessage());
    }
  }

  private static Device open(MatmulPath path) {
    return open("ffm", path, DeviceOptions.DEFAULT);
  }

  @ParameterizedTest
  @CsvSource({
    "ffm, CUBLAS_LT, sm_80, 64",
    "ffm, CUBLAS, sm_80, 32",
    "ffm, WARPJAR, sm_80, 64",
    "ffm, WARPJAR, sm_75, 32",
    "jcuda, CUBLAS_LT, sm_80, 8",
    "jcuda, CUBLAS, sm_80, 8",
    "jcuda, WARPJAR, sm_80, 8"
  })
  void matchesTheReference(String backend, MatmulPath path, String tier, int variations) {
    DeviceOptions options = DeviceOptions.DEFAULT.withTierLimit(PtxTier.parse(tier));
    try (Device device = open(backend, path, options);
        Blas blas = Blas.open(device)) {
      List<Case> cases = new ArrayList<>(List.of(new Case(1, 1, 1), new Case(16, 24, 20_000)));
      cases.add(new Case(2200, 264, 40));
      cases.add(new Case(2, 3, 2));
      cases.getLast().batch = 70_000;
      for (int i = 0; i < 8; i++) {
        cases.add(Case.varied(i, 60));
        cases.getLast().batch = 70; // Enough tiles for the large ones.
      }
      for (int i = 0; i < variations; i++) {
        cases.add(Case.varied(i, i % 16 < 8 ? 300 : 20));
      }
      List<Executable> checks = new ArrayList<>();
      for (Precision type : EnumSet.range(Precision.F32, Precision.F64)) {
        for (Case it : cases) {
          checks.add(
              () ->
                  assertThat(it.check(device, blas, type, m -> m.via(path)).path())
                      .isEqualTo(path));
        }
      }
      assertAll(checks);
    }
  }

  @ParameterizedTest
  @CsvSource({"ffm, sm_90a", "ffm, sm_80", "ffm, sm_75", "jcuda, sm_90a"})
  void eightBitProductsMatchTheReference(String backend, String tier) {
    DeviceOptions options = DeviceOptions.DEFAULT.withTierLimit(PtxTier.parse(tier));
    try (Device device = open(backend, MatmulPath.WARPJAR, options);
        Blas blas = Blas.open(device)) {
      List<Executable> checks = new ArrayList<>();
      for (Precision type : EnumSet.range(Precision.E4M3, Precision.I8)) {
        for (int i = 0; i < 32; i++) {
          Case it = Case.varied(i, 200);
          checks.add(() -> it.check(device, blas, type, m -> m.via(MatmulPath.WARPJAR)));
        }
      }
      assertAll(checks);
    }
  }

  /** Only B is transposed, as the library requires. */
  @Test
  void cublasLtMultipliesEightBitsAndPassesOnWhatItCannot() {
    try (Device device = open(MatmulPath.CUBLAS_LT);
        Blas blas = Blas.open(device)) {
      assumeTrue(device.caps().capability().major() == 9, "what the library takes varies by GPU");
      List<Executable> checks = new ArrayList<>();
      for (Precision type : EnumSet.range(Precision.E4M3, Precision.I8)) {
        for (int seed = 0; seed < 40; seed++) {
          Case it = HopperCases.of(HopperTile.WIDE, type, seed, 48, 96, seed == 0 ? 40 : 2);
          boolean isTaken =
              seed % 14 == 0 && type != Precision.I8 && (type == Precision.E4M3 || it.mixesFormats);
          checks.add(
              () -> it.check(device, blas, type, m -> isTaken ? m.via(MatmulPath.CUBLAS_LT) : m));
        }
        for (int i = 0; i < 24; i++) {
          Case it = new Case(64, 96, 256);
          it.transposeB = true;
          it.mixesFormats = type == Precision.E5M2;
          it.outputChoice = type == Precision.I8 ? 2 : i;
          it.bias = (i & 1) != 0;
          it.beta = i & 2;
          it.activation = List.of(Activation.values()).get(i / 8);
          it.scales = (i & 4) == 0 ? Scales.Kind.WHOLE : Scales.Kind.ROWS_AND_COLUMNS;
          checks.add(() -> it.check(device, blas, type, m -> m.via(MatmulPath.CUBLAS_LT)));
        }
      }
      assertAll(checks);
    }
  }

  @ParameterizedTest
  @EnumSource
  void hoppersKernelsMatchTheReference(HopperTile tile) {
    try (Device device = open(MatmulPath.WARPJAR)) {
      assumeTrue(device.caps().capability().major() == 9, "needs a Hopper GPU");
      List<Executable> checks = new ArrayList<>();
      for (Precision type : HopperCases.TYPES) {
        for (int seed = 0; seed < 8; seed++) {
          int cluster = tile == HopperTile.WIDE ? 1 + seed / 2 % 2 : 1 + (seed + type.code()) % 8;
          Case it = HopperCases.of(tile, type, seed, tile.rows + 7, tile.columns + 13, 9);
          checks.add(() -> HopperCases.check(device, tile, cluster, type, it));
        }
        // Each resident block takes several tiles.
        Case many = HopperCases.of(tile, type, type.code(), 5, 24, 2);
        many.batch = 700;
        checks.add(() -> HopperCases.check(device, tile, 2, type, many));
      }
      assertAll(checks);
    }
  }

  @ParameterizedTest
  @EnumSource
  void servesVirtualThreadsOnTheirOwnStreams(MatmulPath path) throws Exception {
    try (Device device = open(path)) {
      try (Blas blas = Blas.open(device);
          ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
        List<Future<?>> done = new ArrayList<>();
        for (int i = 0; i < 200; i++) {
          Case it = i % 2 == 0 ? Case.varied(i % 16, 50) : new Case(8, 8, 8192);
          done.add(
              threads.submit(
                  () -> {
                    try (DeviceStream stream = device.newStream()) {
                      it.check(device, blas, Precision.F16, m -> m.via(path).on(stream));
                    }
                  }));
        }
        for (Future<?> each : done) {
          each.get();
        }
      }
      assertThat(device.openResources()).isEmpty();
    }
  }

  /** The long k makes cuBLAS split it, for which it needs a workspace. */
  @ParameterizedTest
  @EnumSource
  void isRecordedInAGraphEvenOnFirstUse(MatmulPath path) {
    try (Device device = open(path)) {
      int k = 1 << 16;
      DeviceArray.OfBFloat16 ones = device.allocateBFloat16s(16L * k);
      ones.fill(1);
      DeviceArray.OfFloat c = device.upload(new float[256]);
      DeviceArray.OfFloat bias = device.allocateFloats(16);
      bias.fill(2);
      Matmul matmul = Matmul.of(16, 16, k).withBeta(1).via(path);
      DeviceGraph graph;
      try (Blas blas = Blas.open(device)) {
        graph =
            device.defaultStream().recordGraph(() -> blas.multiply(matmul, ones, ones, bias, c));
      }
      assertThat(c.toArray()).containsOnly(0);

      graph.launch();
      graph.launch();

      assertThat(c.toArray()).containsOnly(2 * (k + 2));
    }
  }

  @ParameterizedTest
  @EnumSource
  void reachesElementsBeyondTwoToThe31(MatmulPath path) {
    try (Device device = open(path);
        Blas blas = Blas.open(device)) {
      assumeTrue(device.freeMemoryBytes() > 8L << 30, "needs 8 GiB");
      int m = 40_000;
      int n = 60_000;
      DeviceArray.OfHalf ones = device.allocateHalves(8L * n);
      ones.fill(1);
      DeviceArray.OfHalf c = device.allocateHalves((long) m * n);
      c.fill(Float.NaN);

      blas.multiply(Matmul.of(m, n, 8).via(path), ones, ones, c);

      assertThat(c.slice(c.length() - 2L * n, 2L * n).toArray()).containsOnly(8);
    }
  }

  @Test
  void tuningKeepsCAndTheResult() {
    try (Device device = open(MatmulPath.CUBLAS_LT);
        Blas blas = Blas.open(device)) {
      DeviceArray.OfHalf ones = device.allocateHalves(512 * 512);
      ones.fill(1);
      DeviceArray.OfHalf c = device.allocateHalves(512 * 512);
      c.fill(3);
      Matmul matmul = Matmul.of(512, 512, 512).withBeta(1).via(MatmulPath.CUBLAS_LT);

      MatmulRoute tuned = blas.tune(matmul, ones, ones, c);

      assertThat(tuned.reason()).startsWith("tuned to candidate");
      assertThat(blas.multiply(matmul.on(device.newStream()), ones, ones, c)).isEqualTo(tuned);
      assertThat(c.toArray()).containsOnly(515);
    }
  }

  @ParameterizedTest
  @EnumSource
  void makesNoGarbage(MatmulPath path) {
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    try (Device device = open(path);
        Blas blas = Blas.open(device)) {
      DeviceArray.OfHalf a = device.allocateHalves(64 * 64);
      a.fill(1);
      DeviceArray bias = a.slice(0, 64);
      DeviceArray c = device.allocateHalves(64 * 64);
      Matmul matmul = Matmul.of(64, 64, 64).via(path);
      long least = Long.MAX_VALUE;
      for (int round = 0; round < 50 && least > 0; round++) {
        long before = threads.getCurrentThreadAllocatedBytes();
        for (int i = 0; i < 1000; i++) {
          blas.multiply(matmul, a, a, bias, c);
        }
        least = Math.min(least, threads.getCurrentThreadAllocatedBytes() - before);
      }
      assertThat(least).isZero();
    }
  }
}
