package dev.warpjar.tck.mutants;

import dev.warpjar.model.Dim3;
import dev.warpjar.ptx.KernelParameter;
import dev.warpjar.ptx.KernelSignature;
import dev.warpjar.spi.KernelLaunch;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** A copy of a launch that a defect may change. */
public record AlteredLaunch(
    Dim3 grid, Dim3 block, int sharedBytes, KernelSignature signature, List<MemorySegment> values)
    implements KernelLaunch {
  public static AlteredLaunch of(KernelLaunch launch) {
    List<MemorySegment> values = new ArrayList<>();
    for (int i = 0; i < launch.signature().parameters().size(); i++) {
      MemorySegment value = launch.argument(i);
      values.add(Arena.ofAuto().allocate(value.byteSize(), Long.BYTES).copyFrom(value));
    }
    return new AlteredLaunch(
        launch.grid(), launch.block(), launch.sharedBytes(), launch.signature(), values);
  }

  public AlteredLaunch withGrid(Dim3 other) {
    return new AlteredLaunch(other, block, sharedBytes, signature, values);
  }

  public AlteredLaunch withBlock(Dim3 other) {
    return new AlteredLaunch(grid, other, sharedBytes, signature, values);
  }

  public AlteredLaunch withSharedBytes(int other) {
    return new AlteredLaunch(grid, block, other, signature, values);
  }

  /** Changes the arguments of some parameters. */
  public AlteredLaunch editing(Predicate<KernelParameter> chosen, Consumer<MemorySegment> edit) {
    for (int i = 0; i < values.size(); i++) {
      if (chosen.test(signature.parameters().get(i))) {
        edit.accept(values.get(i));
      }
    }
    return this;
  }

  @Override
  public long kernelParams() {
    throw new UnsupportedOperationException("the fake reads each argument by itself");
  }

  @Override
  public MemorySegment argument(int index) {
    return values.get(index);
  }
}
