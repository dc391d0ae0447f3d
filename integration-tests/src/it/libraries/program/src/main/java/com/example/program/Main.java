package com.example.program;

import dev.warpjar.Device;
import dev.warpjar.Launch;
import java.util.Arrays;

public final class Main {
  public static void main(String[] args) {
    try (Device gpu = Device.open()) {
      var values = gpu.allocateInts(4);
      Launch oneBlock = Launch.of(1, 4);
      com.example.ramp.Kernels.load(gpu).apply(oneBlock, values);
      com.example.square.Kernels.load(gpu).apply(oneBlock, values);
      System.out.println(Arrays.toString(values.toArray()));
    }
  }
}
