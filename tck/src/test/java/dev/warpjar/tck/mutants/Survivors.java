package dev.warpjar.tck.mutants;

import java.util.List;
import java.util.Optional;

/** The mutants that no rule catches on a backend by itself, each with the reason. */
final class Survivors {
  static final List<Excuse> ALL =
      List.of(
          never(
              "The value always fits: in 16 bits, or in 32 as RowCopies promises, and a name in the 256 bytes that CUDA gives it.",
              ".*: (ordinal|elementBytes|shape.*) cut short",
              "(deviceCount|deviceName|residentBlocks|version): answer.* cut short"),
          never(
              "Only a heap of 4 GiB would show it, which a small GPU cannot spare.",
              "limit: answer cut short"),
          never(
              "The value always fits: a code, a box of at most 256, a step of at most 8, and a map of 128 bytes.",
              "encodeTiled: (tensor.(dataType|box|steps|swizzle|l2Promotion)|answer) cut short"),
          never(
              "No rule has a tensor that large, or makes these calls on a second device, after a fault or with a bad graph.",
              "encodeTiled: (tensor.sizes cut short|context is always the first device's|loses faults)",
              "withEvents: loses (faults|refusals)"),
          never(
              "Only the start of the segment counts.",
              "(freePinned|deviceAddress): pinned cut short"),
          never(
              "The two have one value on every GPU since 7.5.",
              "deviceAttribute: (MAX_THREADS_PER_BLOCK|MAX_BLOCK_DIM_[XY]) taken for (MAX_THREADS_PER_BLOCK|MAX_BLOCK_DIM_[XY])",
              "deviceAttribute: (MAX_GRID_DIM_[YZ]) taken for (MAX_GRID_DIM_[YZ])",
              "deviceAttribute: (TOTAL_CONSTANT_MEMORY|MAX_REGISTERS_.*) taken for (TOTAL_CONSTANT_MEMORY|MAX_REGISTERS_.*)",
              "greatestPriority: context is always the first device's"),
          never(
              "The device has all three. Where it lacks one, a wrong yes fails the rules of that feature or 2.14, and a wrong no is a skip that must be listed.",
              "deviceAttribute: (COOPERATIVE_LAUNCH|MEMORY_POOLS_SUPPORTED|CLUSTER_LAUNCH) taken for (COOPERATIVE_LAUNCH|MEMORY_POOLS_SUPPORTED|CLUSTER_LAUNCH)"),
          never(
              "That is the right answer here. For a driver that takes cubins, a no is a skip that must be listed.",
              "acceptsCubins: (answer dropped|skipped)",
              "settleFrees: answer always true"),
          never(
              "Warpjar sets no attribute that is not settable.",
              "setFunctionAttribute: (MAX_THREADS_PER_BLOCK|(SHARED|CONST|LOCAL)_SIZE_BYTES|NUM_REGISTERS|.*_VERSION|CACHE_MODE_CA|CLUSTER_SIZE_MUST_BE_SET) taken for .*"),
          never("Warpjar never changes an image.", "loadModule: image kept past the call"),
          never(
              "Warpjar never makes this call on a stream that is being captured.",
              "(destroyStream|isStreamDone|recordEvent|waitForEvent|begin.*|launchGraph|.*Pool|settleFrees|copyFromPeer|endUse): escapes a capture"),
          never(
              "The call queues no work that could run at another time: it marks or asks about all that is queued, or is a step of a capture.",
              "(fork|join|end(Loop)?Capture): runs (ahead|behind) .*",
              "(begin(Loop)?Capture|settleFrees): runs ahead of earlier waits",
              "(isStreamDone|recordEvent): runs behind later work",
              "waitForEvent: runs ahead .*"),
          never(
              "Memory that is there sooner is also there at its point in the stream.",
              "(allocateFromPool|beginUse): runs .*",
              "beginUse: stream dropped"),
          never(
              "Warpjar ends a use only on the one stream that has used the array, so no wait matters.",
              "endUse: runs ahead of earlier waits"),
          never(
              "It leaks a little host memory, which no call reports. Only a watch on the whole process would show it.",
              "destroy(Event|Graph|Executable): skipped"),
          never(
              "The call needs no context, or gives something back, or has no answer that could mislead. The next call that queues or polls reports the fault (12.9).",
              "(acceptsCubins|hasNativeHandles|feature|version|device(Count|Name|Uuid|MemoryBytes|Attribute)|.*Context): loses faults",
              "(free|freePinned|freeToPool|unloadModule|destroy.*|endUse|trimPool|settleFrees): loses faults",
              "(setFunctionAttribute|beginCapture|endLoopCapture|fork|join|tryUpdate): loses faults",
              "(elapsedMillis|reservedBytes|greatestPriority|limit|setLimit): loses faults"),
          never(
              "Nothing that Warpjar passes is refused, short of a host that has run out of memory. A backend that swallows every error is caught by its faults.",
              "(acceptsCubins|hasNativeHandles|feature|version|device(Count|Uuid|MemoryBytes|Attribute|Address)): loses refusals",
              "(free.*|release.*|unload.*|destroy.*|create.*|copy.*|fill|is.*|.*Event|.*Use): loses refusals",
              "(functionAttribute|residentBlocks|reservedBytes|settleFrees|trimPool|greatestPriority|limit): loses refusals",
              "(begin.*Capture|endLoopCapture|fork|join|instantiate|launchGraph|tryUpdate): loses refusals"),
          onlyBesideNvidia(
              "Nothing that a device does contradicts it, but NVIDIA's driver does.",
              "deviceAttribute: INTEGRATED taken for (.*_LAUNCH|MEMORY_POOLS_SUPPORTED)",
              "deviceUuid: answer cut short",
              "version: answer.minor dropped",
              "(hasNativeHandles|greatestPriority): (answer dropped|skipped)",
              "createPriorityStream: priority (cut short|dropped)",
              "releaseContext: (skipped|ordinal dropped)"));

  private Survivors() {}

  /** Its patterns match a mutant's name without the interface's. */
  record Excuse(boolean caughtBesideNvidia, String reason, List<String> patterns) {
    boolean covers(Mutant mutant) {
      return patterns.stream()
          .anyMatch((mutant.method().getName() + ": " + mutant.what())::matches);
    }
  }

  private static Excuse never(String reason, String... patterns) {
    return new Excuse(false, reason, List.of(patterns));
  }

  private static Excuse onlyBesideNvidia(String reason, String... patterns) {
    return new Excuse(true, reason, List.of(patterns));
  }

  static Optional<Excuse> excuseOf(Mutant mutant) {
    return ALL.stream().filter(excuse -> excuse.covers(mutant)).findFirst();
  }
}
