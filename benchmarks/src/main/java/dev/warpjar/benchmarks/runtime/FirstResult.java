package dev.warpjar.benchmarks.runtime;

import dev.warpjar.Device;
import dev.warpjar.DeviceArray;
import dev.warpjar.Launch;
import dev.warpjar.benchmarks.kernels.Vectors;
import jcuda.Pointer;
import jcuda.driver.CUcontext;
import jcuda.driver.CUdevice;
import jcuda.driver.CUdeviceptr;
import jcuda.driver.CUfunction;
import jcuda.driver.CUmodule;
import jcuda.driver.JCudaDriver;
import org.bytedeco.cuda.cudart.CUctx_st;
import org.bytedeco.cuda.cudart.CUfunc_st;
import org.bytedeco.cuda.cudart.CUmod_st;
import org.bytedeco.cuda.global.cudart;
import org.bytedeco.javacpp.FloatPointer;
import org.bytedeco.javacpp.IntPointer;
import org.bytedeco.javacpp.LongPointer;
import org.bytedeco.javacpp.PointerPointer;

/** The smallest whole programs: each prints 2 * 3 + 1, and a failure shows as another answer. */
final class FirstResult {
  private FirstResult() {}

  static final class OnWarpjar {
    private OnWarpjar() {}

    public static void main(String[] arguments) {
      try (Device gpu = Device.open()) {
        DeviceArray.OfFloat x = gpu.upload(new float[] {3});
        DeviceArray.OfFloat y = gpu.upload(new float[] {1});
        Vectors.load(gpu).saxpy(Launch.over(1), 1, 2f, x, y);
        System.out.println((int) y.toArray()[0]);
      }
    }
  }

  static final class OnJcuda {
    private OnJcuda() {}

    public static void main(String[] arguments) {
      CUdevice device = new CUdevice();
      CUcontext context = new CUcontext();
      CUmodule module = new CUmodule();
      CUfunction saxpy = new CUfunction();
      JCudaDriver.cuInit(0);
      JCudaDriver.cuDeviceGet(device, 0);
      JCudaDriver.cuDevicePrimaryCtxRetain(context, device);
      JCudaDriver.cuCtxSetCurrent(context);
      JCudaDriver.cuModuleLoad(module, arguments[0]);
      JCudaDriver.cuModuleGetFunction(saxpy, module, "saxpy");
      CUdeviceptr y = upload(1);
      Pointer values =
          Pointer.to(
              Pointer.to(new int[] {1}),
              Pointer.to(new float[] {2}),
              Pointer.to(upload(3)),
              Pointer.to(y));
      JCudaDriver.cuLaunchKernel(saxpy, 1, 1, 1, 256, 1, 1, 0, null, values, null);
      float[] result = {0};
      JCudaDriver.cuMemcpyDtoH(Pointer.to(result), y, Float.BYTES);
      System.out.println((int) result[0]);
    }

    private static CUdeviceptr upload(float value) {
      CUdeviceptr memory = new CUdeviceptr();
      JCudaDriver.cuMemAlloc(memory, Float.BYTES);
      JCudaDriver.cuMemcpyHtoD(memory, Pointer.to(new float[] {value}), Float.BYTES);
      return memory;
    }
  }

  static final class OnJavacpp {
    private OnJavacpp() {}

    public static void main(String[] arguments) {
      int[] device = {0};
      CUctx_st context = new CUctx_st();
      CUmod_st module = new CUmod_st();
      CUfunc_st saxpy = new CUfunc_st();
      cudart.cuInit(0);
      cudart.cuDeviceGet(device, 0);
      cudart.cuDevicePrimaryCtxRetain(context, device[0]);
      cudart.cuCtxSetCurrent(context);
      cudart.cuModuleLoad(module, arguments[0]);
      cudart.cuModuleGetFunction(saxpy, module, "saxpy");
      try (IntPointer n = new IntPointer(1L).put(1);
          FloatPointer a = new FloatPointer(1L).put(2f);
          LongPointer x = upload(3);
          LongPointer y = upload(1);
          FloatPointer result = new FloatPointer(1L)) {
        cudart.cuLaunchKernel(
            saxpy, 1, 1, 1, 256, 1, 1, 0, null, new PointerPointer<>(n, a, x, y), null);
        cudart.cuMemcpyDtoH(result, y.get(), Float.BYTES);
        System.out.println((int) result.get());
      }
    }

    private static LongPointer upload(float value) {
      LongPointer address = new LongPointer(1L);
      cudart.cuMemAlloc(address, Float.BYTES);
      cudart.cuMemcpyHtoD(address.get(), new FloatPointer(1L).put(value), Float.BYTES);
      return address;
    }
  }
}
