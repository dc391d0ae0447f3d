package dev.warpjar.backend.jcuda;

import static dev.warpjar.backend.jcuda.Calls.call;

import jcuda.driver.CUdeviceptr;
import jcuda.driver.CUstream;
import jcuda.driver.JCudaDriver;

/** Picks the memset for an element's width. */
final class Fills {
  private Fills() {}

  static void fill(
      long context, CUstream stream, CUdeviceptr start, long bits, int elementBytes, long count) {
    int low = (int) bits;
    int high = (int) (bits >>> 32);
    switch (elementBytes) {
      case 1 ->
          call(
              context,
              "cuMemsetD8Async",
              () -> JCudaDriver.cuMemsetD8Async(start, (byte) bits, count, stream));
      case 2 ->
          call(
              context,
              "cuMemsetD16Async",
              () -> JCudaDriver.cuMemsetD16Async(start, (short) bits, count, stream));
      case 4 -> words(context, stream, start, low, count);
      case 8 -> {
        if (low == high) {
          words(context, stream, start, low, 2 * count);
        } else {
          everyOtherWord(context, stream, start, low, count);
          everyOtherWord(context, stream, start.withByteOffset(4), high, count);
        }
      }
      default -> throw new IllegalArgumentException("no fill of " + elementBytes + " bytes");
    }
  }

  private static void words(
      long context, CUstream stream, CUdeviceptr start, int word, long count) {
    call(
        context,
        "cuMemsetD32Async",
        () -> JCudaDriver.cuMemsetD32Async(start, word, count, stream));
  }

  private static void everyOtherWord(
      long context, CUstream stream, CUdeviceptr start, int word, long count) {
    call(
        context,
        "cuMemsetD2D32Async",
        () -> JCudaDriver.cuMemsetD2D32Async(start, 8, word, 1, count, stream));
  }
}
