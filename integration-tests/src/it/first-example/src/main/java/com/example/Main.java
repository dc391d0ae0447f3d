package com.example;

import dev.warpjar.Device;
import dev.warpjar.Launch;
import java.util.Arrays;

public final class Main {
  public static void main(String[] args) {
    float[] xs = {1, 2, 3};
    float[] ys = {10, 20, 30};
    int n = xs.length;
    try (Device gpu = Device.open()) {
      Vectors vectors = Vectors.load(gpu);
      var x = gpu.upload(xs);
      var y = gpu.upload(ys);
      vectors.saxpy(Launch.over(n), n, 2f, x, y);
      float[] result = y.toArray();
      System.out.println(Arrays.toString(result));
    }
  }
}
