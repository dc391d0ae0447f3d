package dev.warpjar.tck.bench;

import dev.warpjar.Launch;
import dev.warpjar.model.FunctionAttribute;
import dev.warpjar.ptx.KernelSignature;

/** A function of a {@link RawModule}. */
public record RawKernel(DriverBench bench, KernelSignature signature, long handle) {
  /** Lays out a launch, whose memory lasts as long as the bench. */
  public RawLaunch prepare(Launch shape, Object... arguments) {
    return bench.keep(new RawLaunch(shape, signature, arguments));
  }

  public void launch(long stream, Launch shape, Object... arguments) {
    bench.driver.launch(bench.context, stream, handle, prepare(shape, arguments));
  }

  /** Launches on the bench's own stream, and waits. */
  public void run(Launch shape, Object... arguments) {
    launch(bench.stream, shape, arguments);
    bench.await(bench.stream);
  }

  public int get(FunctionAttribute attribute) {
    return bench.driver.functionAttribute(bench.context, handle, attribute);
  }

  public void set(FunctionAttribute attribute, int value) {
    bench.driver.setFunctionAttribute(bench.context, handle, attribute, value);
  }

  public int residentBlocks(int blockThreads, int sharedBytes) {
    return bench.driver.residentBlocks(bench.context, handle, blockThreads, sharedBytes);
  }
}
