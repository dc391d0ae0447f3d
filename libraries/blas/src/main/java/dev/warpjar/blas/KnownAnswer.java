package dev.warpjar.blas;

import dev.warpjar.Device;
import dev.warpjar.DeviceArray;
import dev.warpjar.DeviceStream;
import dev.warpjar.model.WarpjarException;
import dev.warpjar.spi.toolkit.Gemm;
import dev.warpjar.spi.toolkit.LongCalls;
import java.util.Arrays;
import java.util.Collections;
import java.util.Map;
import java.util.Optional;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Tries a library's 16-bit path on each device before it is trusted. The matrices hold small
 * integers, so every partial sum is exact in both formats, in whatever order it is taken.
 */
final class KnownAnswer {
  private static final int M = 24;
  private static final int N = 40;
  private static final int K = 32;

  private static final Map<Device, Map<Subject, Optional<String>>> VERDICTS =
      Collections.synchronizedMap(new WeakHashMap<>());

  private record Subject(MatmulPath path, Precision type) {}

  private KnownAnswer() {}

  /** Says what is wrong, if anything. Only the first call for a device, path and type computes. */
  static Optional<String> verdict(Device device, MatmulPath path, Gemm gemm, Precision type) {
    return VERDICTS
        .computeIfAbsent(device, _ -> new ConcurrentHashMap<>())
        .computeIfAbsent(
            new Subject(path, type),
            subject -> {
              Optional<String> fault = examine(device, subject, gemm);
              fault.ifPresent(
                  it ->
                      System.getLogger("dev.warpjar")
                          .log(
                              System.Logger.Level.WARNING,
                              "Warpjar does not use %s for %s: %s".formatted(path, type, it)));
              return fault;
            });
  }

  private static Optional<String> examine(Device device, Subject subject, Gemm gemm) {
    float[] a = integers(M * K, 5);
    float[] b = integers(K * N, 7);
    float[] found;
    try {
      found = multiply(device, subject, gemm, a, b);
    } catch (WarpjarException e) {
      Refusal.rethrowUnlessTheLibraryFailed(e);
      return Optional.of("it failed a product with a known answer: " + e.getMessage());
    }
    for (int i = 0; i < found.length; i++) {
      float expected = 0;
      for (int k = 0; k < K; k++) {
        expected += a[i / N * K + k] * b[k * N + i % N];
      }
      if (found[i] != expected) {
        return Optional.of(
            "it gave %s for %s in a product with a known answer".formatted(found[i], expected));
      }
    }
    return Optional.empty();
  }

  private static float[] integers(int length, int period) {
    float[] values = new float[length];
    for (int i = 0; i < length; i++) {
      values[i] = (i + i / 11) % period - period / 2;
    }
    return values;
  }

  private static float[] multiply(Device device, Subject subject, Gemm gemm, float[] a, float[] b) {
    Workspace workspace = new Workspace();
    try (DeviceStream stream = device.newStream();
        DeviceArray left = upload(device, subject.type, a);
        DeviceArray right = upload(device, subject.type, b);
        DeviceArray result = upload(device, subject.type, notNumbers())) {
      PlanKey key = new PlanKey();
      Operands.check(stream, Matmul.of(M, N, K), left, right, null, result, key);
      try (Gemm.Plan plan =
          LongCalls.get(() -> gemm.plan(key.columnMajor(true), Workspace.MAX_BYTES))
              .orElseThrow(() -> new WarpjarException("it has no algorithm for the type"))) {
        new LibraryPlan(subject.path, key.shape, plan, null, workspace, "")
            .run(stream, 1, left, right, 0, result, null, null);
        return result instanceof DeviceArray.OfHalf halves
            ? halves.toArray()
            : result.asBFloat16s().toArray();
      }
    } finally {
      workspace.close();
    }
  }

  private static float[] notNumbers() {
    float[] values = new float[M * N];
    Arrays.fill(values, Float.NaN);
    return values;
  }

  private static DeviceArray upload(Device device, Precision type, float[] values) {
    DeviceArray array = type.allocate(device, values.length);
    if (array instanceof DeviceArray.OfHalf halves) {
      halves.copyFrom(values);
    } else {
      array.asBFloat16s().copyFrom(values);
    }
    return array;
  }
}
