package com.example;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import dev.warpjar.Device;
import dev.warpjar.Launch;
import dev.warpjar.junit.KernelTest;

class VectorsTest {
  // Runs on the fake, and on a GPU if there is one. Remove the kernel's "if" to see it fail.
  @KernelTest(strict = true)
  void scalesAndAdds(Device gpu) {
    try (var x = gpu.upload(new float[] {1, 2, 3});
        var y = gpu.upload(new float[] {10, 20, 30})) {
      Vectors.load(gpu).saxpy(Launch.over(3), 3, 2f, x, y);
      assertArrayEquals(new float[] {12, 24, 36}, y.toArray());
    }
  }
}
