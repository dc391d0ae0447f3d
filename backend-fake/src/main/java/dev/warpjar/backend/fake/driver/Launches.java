package dev.warpjar.backend.fake.driver;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import dev.warpjar.backend.fake.link.Linker;
import dev.warpjar.backend.fake.machine.GridRequest;
import dev.warpjar.backend.fake.memory.Page;
import dev.warpjar.backend.fake.memory.Space;
import dev.warpjar.fake.DeviceProfile;
import dev.warpjar.model.Dim3;
import dev.warpjar.model.DriverCodes;
import dev.warpjar.model.DriverException;
import dev.warpjar.model.FunctionAttribute;
import dev.warpjar.ptx.KernelParameter;
import dev.warpjar.ptx.syntax.CppNames;
import dev.warpjar.ptx.syntax.Variable;
import dev.warpjar.spi.DeviceAttribute;
import dev.warpjar.spi.KernelLaunch;
import dev.warpjar.spi.simulation.PassedArrays;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/** Checks launches as a driver does, and turns them into commands. */
final class Launches {
  private final InjectedFaults faults;
  private final AtomicLong lastId = new AtomicLong();

  Launches(InjectedFaults faults) {
    this.faults = faults;
  }

  /** Returns a command that has its own copy of the arguments. */
  Command prepare(FakeKernel kernel, KernelLaunch launch, GridRequest.Manner asked, String call) {
    if (!fits(kernel, launch)) {
      throw new DriverException(DriverCodes.INVALID_VALUE, call, "");
    }
    if (launch.block().count() > kernel.attribute(FunctionAttribute.MAX_THREADS_PER_BLOCK)) {
      throw new DriverException(DriverCodes.LAUNCH_OUT_OF_RESOURCES, call, "");
    }
    kernel.warnIfInDoubt(launch.block().count());
    var manner =
        new GridRequest.Manner(
            asked.isCooperative(),
            ClusterSizes.settle(kernel, launch.grid(), asked.cluster(), call),
            asked.isDependent());
    long resident =
        (long) kernel.residentBlocks((int) launch.block().count(), launch.sharedBytes())
            * kernel.profile.attribute(DeviceAttribute.MULTIPROCESSOR_COUNT);
    if (asked.isCooperative() && launch.grid().count() > resident) {
      throw new DriverException(DriverCodes.COOPERATIVE_LAUNCH_TOO_LARGE, call, "");
    }
    List<GridRequest.Pointer> pointers = new ArrayList<>();
    Page parameters = copyArguments(kernel, launch, pointers, call);
    if (faults.launches.failsNext()) {
      return Command.of(
          "a launch",
          (_, _) -> {
            throw new DriverException(
                DriverCodes.LAUNCH_FAILED,
                call,
                "the device was lost, as loseDeviceAtLaunch asked");
          });
    }
    return new KernelCommand(
        new GridRequest(
            lastId.incrementAndGet(),
            kernel.routine.function.name(),
            kernel.program,
            launch.grid(),
            launch.block(),
            launch.sharedBytes(),
            parameters,
            pointers,
            Math.clamp(resident, 1, Integer.MAX_VALUE),
            manner,
            kernel.module.device.limits.forLaunch(kernel, call)),
        kernel.module.sources);
  }

  private static boolean fits(FakeKernel kernel, KernelLaunch launch) {
    DeviceProfile device = kernel.profile;
    Dim3 grid = launch.grid();
    Dim3 block = launch.block();
    List<Long> required = kernel.directive("reqntid");
    return grid.count() > 0
        && grid.x() <= device.attribute(DeviceAttribute.MAX_GRID_DIM_X)
        && grid.y() <= device.attribute(DeviceAttribute.MAX_GRID_DIM_Y)
        && grid.z() <= device.attribute(DeviceAttribute.MAX_GRID_DIM_Z)
        && block.count() > 0
        && block.x() <= device.attribute(DeviceAttribute.MAX_BLOCK_DIM_X)
        && block.y() <= device.attribute(DeviceAttribute.MAX_BLOCK_DIM_Y)
        && block.z() <= device.attribute(DeviceAttribute.MAX_BLOCK_DIM_Z)
        && block.count() <= kernel.boundedThreads()
        && (required.isEmpty() || block.equals(box(required)))
        && launch.sharedBytes() >= 0
        && launch.sharedBytes()
            <= kernel.attribute(FunctionAttribute.MAX_DYNAMIC_SHARED_SIZE_BYTES);
  }

  private static Dim3 box(List<Long> extents) {
    return new Dim3(
        FakeKernel.extent(extents, 0),
        FakeKernel.extent(extents, 1),
        FakeKernel.extent(extents, 2));
  }

  private static Page copyArguments(
      FakeKernel kernel, KernelLaunch launch, List<GridRequest.Pointer> pointers, String call) {
    List<Variable> declared = kernel.routine.function.parameters();
    List<KernelParameter> named = launch.signature().parameters();
    int[] offsets = Linker.parameterOffsets(kernel.routine);
    if (named.size() != declared.size()
        || offsets[declared.size()] > KernelParameter.MAX_TOTAL_BYTES) {
      throw new DriverException(
          DriverCodes.INVALID_VALUE, call, "the arguments do not fit the PTX");
    }
    Page page = new Page(Space.PARAM, 0, offsets[declared.size()]);
    for (int i = 0; i < declared.size(); i++) {
      MemorySegment argument = launch.argument(i);
      int bytes = (int) Math.min(argument.byteSize(), declared.get(i).sizeBytes());
      MemorySegment.copy(argument, JAVA_BYTE, 0, page.bytes, offsets[i], bytes);
      // Any word may be an address: a struct's too, and one that is passed as a number.
      for (int at = 0; at + Long.BYTES <= bytes; at += Long.BYTES) {
        long address = page.get(offsets[i] + at, Long.BYTES);
        if (kernel.module.device.machine.addresses().near(address) != null) {
          String name =
              CppNames.ofParameter(named.get(i).name())
                  + (bytes == Long.BYTES ? "" : " (its pointer at byte " + at + ")");
          pointers.add(
              new GridRequest.Pointer(name, offsets[i] + at, address, extentOf(launch, i, at)));
        }
      }
    }
    return page;
  }

  private static long extentOf(KernelLaunch launch, int argument, int offset) {
    List<PassedArrays.Passed> arrays =
        launch instanceof PassedArrays passed ? passed.arrays() : List.of();
    return arrays.stream()
        .filter(array -> array.argument() == argument && array.offset() == offset)
        .mapToLong(PassedArrays.Passed::bytes)
        .findAny()
        .orElse(GridRequest.Pointer.UNBOUNDED);
  }
}
