package dev.warpjar.backend.fake.driver;

import dev.warpjar.backend.fake.code.Program;
import dev.warpjar.backend.fake.effect.InstructionSet;
import dev.warpjar.backend.fake.link.Linker;
import dev.warpjar.backend.fake.machine.Findings;
import dev.warpjar.backend.fake.machine.Warp;
import dev.warpjar.backend.fake.program.InvalidPtx;
import dev.warpjar.backend.fake.program.Routine;
import dev.warpjar.fake.DeviceProfile;
import dev.warpjar.model.DriverCodes;
import dev.warpjar.model.DriverException;
import dev.warpjar.model.FunctionAttribute;
import dev.warpjar.ptx.ComputeCapability;
import dev.warpjar.ptx.PtxTier;
import dev.warpjar.ptx.manifest.AreaUsage;
import dev.warpjar.spi.DeviceAttribute;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;

/** A linked kernel, with the attributes and the occupancy that it would have on a GPU. */
final class FakeKernel {

  private static final int SHARED_UNIT = 128;

  final FakeModule module;
  final Routine routine;
  final Program program;
  final DeviceProfile profile;
  final KernelNeeds needs;
  final boolean areFramesEstimated;
  private final AtomicBoolean hasWarned = new AtomicBoolean();

  private final Map<FunctionAttribute, Integer> changed = new ConcurrentHashMap<>();

  FakeKernel(FakeModule module, Routine routine) {
    this.module = module;
    this.routine = routine;
    profile = module.device.machine.profile();
    Map<String, Integer> frames =
        module.usage.frames().stream()
            .collect(
                Collectors.toMap(AreaUsage.Frame::function, AreaUsage.Frame::bytes, Math::min));
    areFramesEstimated = frames.isEmpty();
    try {
      program =
          Linker.link(module.image, routine, profile.capability(), frames, InstructionSet::decode);
      needs =
          module.usage.kernels().stream()
              .filter(kernel -> kernel.entry().equals(routine.function.name()))
              .findAny()
              .map(KernelNeeds::of)
              .orElseGet(() -> KernelNeeds.estimate(program));
      int limit = profile.attribute(DeviceAttribute.MAX_SHARED_MEMORY_PER_BLOCK);
      if (needs.sharedBytes() > limit) {
        throw new InvalidPtx(
            routine.function.line(),
            "%s declares more than %d bytes of shared memory: use dynamic shared memory"
                .formatted(program.kernel().name(), limit));
      }
    } catch (InvalidPtx e) {
      throw new DriverException(
          DriverCodes.INVALID_PTX, "cuModuleGetFunction", String.valueOf(e.getMessage()));
    }
  }

  /** Returns the numbers after a directive such as {@code maxntid}, or none. */
  List<Long> directive(String name) {
    return routine.function.directives().getOrDefault(name, List.of());
  }

  int attribute(FunctionAttribute attribute) {
    Integer set = changed.get(attribute);
    return set != null ? set : derive(attribute);
  }

  private int derive(FunctionAttribute attribute) {
    List<Long> cluster = directive("reqnctapercluster");
    return switch (attribute) {
      case MAX_THREADS_PER_BLOCK -> maxThreads();
      case SHARED_SIZE_BYTES -> staticSharedBytes();
      case CONST_SIZE_BYTES -> (int) module.constantBytes();
      case LOCAL_SIZE_BYTES -> needs.localBytes();
      case NUM_REGISTERS -> registers();
      case PTX_VERSION -> encode(module.image.ptx.target().capability());
      case BINARY_VERSION -> encode(profile.capability());
      case MAX_DYNAMIC_SHARED_SIZE_BYTES ->
          profile.attribute(DeviceAttribute.MAX_SHARED_MEMORY_PER_BLOCK) - staticSharedBytes();
      case PREFERRED_SHARED_MEMORY_CARVEOUT -> -1;
      case CLUSTER_SIZE_MUST_BE_SET ->
          routine.function.directives().containsKey("explicitcluster") ? 1 : 0;
      case REQUIRED_CLUSTER_WIDTH -> extent(cluster, 0);
      case REQUIRED_CLUSTER_HEIGHT -> extent(cluster, 1);
      case REQUIRED_CLUSTER_DEPTH -> extent(cluster, 2);
      default -> 0;
    };
  }

  /** Returns one axis of a directive's box, or 0 without the directive. */
  static int extent(List<Long> box, int axis) {
    return box.isEmpty() ? 0 : axis < box.size() ? box.get(axis).intValue() : 1;
  }

  void setAttribute(FunctionAttribute attribute, int value) {
    int least = attribute == FunctionAttribute.PREFERRED_SHARED_MEMORY_CARVEOUT ? -1 : 0;
    int most =
        switch (attribute) {
          case MAX_DYNAMIC_SHARED_SIZE_BYTES ->
              profile.attribute(DeviceAttribute.MAX_SHARED_MEMORY_PER_BLOCK_OPTIN)
                  - staticSharedBytes();
          case PREFERRED_SHARED_MEMORY_CARVEOUT -> 100;
          case CLUSTER_SCHEDULING_POLICY_PREFERENCE -> 2;
          default -> Integer.MAX_VALUE;
        };
    if (!attribute.isSettable() || value < least || value > most) {
      throw new DriverException(DriverCodes.INVALID_VALUE, "cuFuncSetAttribute", "");
    }
    changed.put(attribute, value);
  }

  private static int encode(ComputeCapability capability) {
    return capability.major() * 10 + capability.minor();
  }

  private int staticSharedBytes() {
    return needs.sharedBytes();
  }

  private int maxThreads() {
    int warps =
        KernelNeeds.warpsIn(
            profile.attribute(DeviceAttribute.MAX_REGISTERS_PER_BLOCK), needs.registers());
    return needs.isReported() ? Math.min(boundedThreads(), warps * Warp.COUNT) : boundedThreads();
  }

  /** Returns the most threads that the device and the kernel's launch bounds allow a block. */
  int boundedThreads() {
    int limit = profile.attribute(DeviceAttribute.MAX_THREADS_PER_BLOCK);
    List<Long> bounds =
        directive("reqntid").isEmpty() ? directive("maxntid") : directive("reqntid");
    return bounds.isEmpty()
        ? limit
        : bounds.stream().reduce(1L, (a, b) -> (long) Math.clamp(a * b, 1, limit)).intValue();
  }

  /** An estimate is never so high that it would refuse a launch. */
  private int registers() {
    if (needs.isReported()) {
      return needs.registers();
    }
    long blocks = Math.max(1, extent(directive("minnctapersm"), 0));
    long threads = blocks * roundUp(boundedThreads(), 4 * Warp.COUNT);
    long fitting =
        profile.attribute(DeviceAttribute.MAX_REGISTERS_PER_BLOCK) / threads
            & -KernelNeeds.REGISTER_UNIT;
    return Math.clamp(Math.min(fitting, wantedRegisters()), 1, KernelNeeds.MAX_REGISTERS);
  }

  private int wantedRegisters() {
    return directive("maxnreg").isEmpty()
        ? needs.registers()
        : Math.min(needs.registers(), extent(directive("maxnreg"), 0));
  }

  /** Says once that a GPU may refuse a block, where only an estimate lets it pass. */
  void warnIfInDoubt(long blockThreads) {
    int supply = profile.attribute(DeviceAttribute.MAX_REGISTERS_PER_BLOCK);
    // ptxas keeps to launch bounds, and rarely takes half as much again as the estimate.
    boolean isBounded = !directive("maxntid").isEmpty() || !directive("reqntid").isEmpty();
    int most =
        directive("maxnreg").isEmpty()
            ? Math.min(KernelNeeds.MAX_REGISTERS, wantedRegisters() * 3 / 2)
            : wantedRegisters();
    if (!needs.isReported()
        && !isBounded
        && blockThreads > (long) KernelNeeds.warpsIn(supply, most) * Warp.COUNT
        && !hasWarned.getAndSet(true)) {
      Findings.warnOfLimit(
          "Kernel %s needs about %d registers a thread, so a GPU may refuse its blocks of %d threads. That is only an estimate: build the area with a cubin for %s, or give the kernel __launch_bounds__."
              .formatted(
                  program.kernel().name(),
                  wantedRegisters(),
                  blockThreads,
                  PtxTier.of(profile.capability())));
    }
  }

  /** Counts the blocks that fit on one multiprocessor. */
  int residentBlocks(int blockThreads, int dynamicSharedBytes) {
    if (blockThreads > maxThreads()
        || dynamicSharedBytes > attribute(FunctionAttribute.MAX_DYNAMIC_SHARED_SIZE_BYTES)) {
      return 0;
    }
    int threads = roundUp(blockThreads, Warp.COUNT);
    int systemBytes = profile.capability().major() >= 8 ? 1024 : 0;
    int sharedBytes = roundUp(staticSharedBytes() + dynamicSharedBytes + systemBytes, SHARED_UNIT);
    int blocks = profile.attribute(DeviceAttribute.MAX_BLOCKS_PER_MULTIPROCESSOR);
    blocks = Math.min(blocks, share(DeviceAttribute.MAX_THREADS_PER_MULTIPROCESSOR, threads));
    blocks =
        Math.min(blocks, share(DeviceAttribute.MAX_SHARED_MEMORY_PER_MULTIPROCESSOR, sharedBytes));
    int warps =
        KernelNeeds.warpsIn(
            profile.attribute(DeviceAttribute.MAX_REGISTERS_PER_MULTIPROCESSOR), registers());
    return Math.min(blocks, warps * Warp.COUNT / threads);
  }

  private int share(DeviceAttribute supply, int perBlock) {
    return profile.attribute(supply) / Math.max(1, perBlock);
  }

  private static int roundUp(int value, int unit) {
    return Math.ceilDiv(value, unit) * unit;
  }
}
