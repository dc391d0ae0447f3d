package com.example;

import dev.warpjar.Device;
import dev.warpjar.Launch;
import java.util.Arrays;

public final class Main {
  public static void main(String[] args) {
    try (Device gpu = Device.open();
        var x = gpu.upload(new float[] {1, 2, 3});
        var y = gpu.upload(new float[] {10, 20, 30})) {
      // The build generates Vectors from src/main/cuda/vectors.cu.
      Vectors.load(gpu).saxpy(Launch.over(3), 3, 2f, x, y);
      System.out.println(Arrays.toString(y.toArray()));
    }
  }
}
