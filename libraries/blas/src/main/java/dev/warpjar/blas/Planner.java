package dev.warpjar.blas;

import dev.warpjar.Device;
import dev.warpjar.model.ModuleLoadException;
import dev.warpjar.model.WarpjarException;
import dev.warpjar.spi.toolkit.Gemm;
import dev.warpjar.spi.toolkit.LongCalls;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Chooses each product's path: the first that can compute it, unless one is demanded. */
final class Planner {
  private final Device device;
  private final Libraries libraries;

  private final AtomicInteger tunings = new AtomicInteger();
  private final OwnKernels kernels;

  Planner(Device device, Libraries libraries, OwnKernels kernels) {
    this.kernels = kernels;
    this.device = device;
    this.libraries = libraries;
  }

  /** Returns the plan for the lane's key. Allocates nothing if the lane has made it before. */
  Plan planFor(Lane lane) {
    Plan plan = lane.cachedPlan(tunings.get());
    if (plan == null) {
      PlanKey key = lane.key.copy();
      plan = choose(key, lane);
      if (plan instanceof LibraryPlan it && it.candidates() > 1) {
        String stored = device.tuner().recall(subjectOf(key)).orElse("");
        IntStream.range(0, it.candidates())
            .filter(i -> stored.equals(String.valueOf(i)))
            .forEach(it::choose);
      }
      lane.remember(key, plan);
    }
    return plan;
  }

  /** Makes every stream use a candidate. */
  void keepTuned(PlanKey key, int candidate) {
    device.tuner().remember(subjectOf(key), String.valueOf(candidate));
    tunings.incrementAndGet();
  }

  /** Another release of the library may number its candidates otherwise. */
  private String subjectOf(PlanKey key) {
    return "cuBLASLt " + libraries.release() + ", " + key;
  }

  private Plan choose(PlanKey key, Lane lane) {
    MatmulPath demanded = key.shape.demandedPath();
    if (key.productIsZero || key.shape.c().extent() == 0) {
      return new KernelPlan(kernels.products(), key, false, "there is nothing to multiply");
    }
    if (demanded == MatmulPath.WARPJAR) {
      return kernels.fastest(key, lane.maps, "it was demanded");
    }
    if (demanded == null
        && libraries.canBeUsed()
        && KernelPlan.isQuickerThanALibraryCall(key, device.caps())) {
      Optional<KernelPlan> quick = onSmallTiles(key);
      if (quick.isPresent()) {
        return quick.get();
      }
    }
    Map<String, String> pathsByRefusal = new LinkedHashMap<>();
    for (MatmulPath path :
        demanded == null ? List.of(MatmulPath.CUBLAS_LT, MatmulPath.CUBLAS) : List.of(demanded)) {
      String why =
          demanded != null
              ? "it was demanded"
              : pathsByRefusal.isEmpty() ? "it is the preferred path" : describe(pathsByRefusal);
      try {
        return onLibrary(path, key, lane, why);
      } catch (Refusal refusal) {
        pathsByRefusal.merge(
            String.valueOf(refusal.getMessage()),
            path.name(),
            (first, second) -> first + " or " + second);
      }
    }
    if (demanded != null) {
      throw new WarpjarException(
          "The product of %s cannot take the path that it demands: %s. Leave out via() to take another."
              .formatted(key.shape, describe(pathsByRefusal)));
    }
    return kernels.fastest(key, lane.maps, describe(pathsByRefusal));
  }

  private Optional<KernelPlan> onSmallTiles(PlanKey key) {
    String why = "a product this small takes less than a library call";
    try {
      return Optional.of(new KernelPlan(kernels.products(), key, true, why))
          .filter(KernelPlan::hasSmallTiles);
    } catch (ModuleLoadException e) {
      // A driver that is too old for the kernels may still run its own cuBLAS.
      return Optional.empty();
    }
  }

  private static String describe(Map<String, String> pathsByRefusal) {
    return pathsByRefusal.entrySet().stream()
        .map(entry -> "not " + entry.getValue() + ", since " + entry.getKey())
        .collect(Collectors.joining("; "));
  }

  private LibraryPlan onLibrary(MatmulPath path, PlanKey key, Lane lane, String why)
      throws Refusal {
    Gemm.Library library = path == MatmulPath.CUBLAS ? Gemm.Library.CUBLAS : Gemm.Library.CUBLAS_LT;
    Refusal.throwIfPresent(libraries.obstacle(library, key.input));
    Refusal.throwIfPresent(obstacleOfEightBits(key));
    try {
      Gemm gemm = lane.handle(library, libraries::open);
      if (key.input.isHalf()) {
        Refusal.throwIfPresent(KnownAnswer.verdict(device, path, gemm, key.input));
      }
      Optional<Gemm.Plan> fused =
          mayFuse(key) ? plan(gemm, key.columnMajor(true)) : Optional.empty();
      if (fused.isPresent()) {
        return new LibraryPlan(path, key.shape, fused.get(), null, lane.workspace, why);
      }
      if (key.hasEpilogue()) {
        KernelPlan epilogue = new KernelPlan(kernels.products(), key, false, "");
        Optional<Gemm.Plan> bare = plan(gemm, key.columnMajor(false));
        if (bare.isPresent()) {
          return new LibraryPlan(path, key.shape, bare.get(), epilogue, lane.workspace, why);
        }
      }
      throw new Refusal("it has no algorithm for these types, sizes and alignments");
    } catch (WarpjarException e) {
      Refusal.rethrowUnlessTheLibraryFailed(e);
      throw new Refusal(String.valueOf(e.getMessage()));
    }
  }

  /** Says what the libraries cannot even be asked for. */
  private static Optional<String> obstacleOfEightBits(PlanKey key) {
    if (key.input == Precision.I8 && key.output != Precision.I32) {
      return Optional.of("it sums bytes only into ints");
    }
    if (key.scales.hasRows() != key.scales.hasColumns()
        || (key.scales.hasRows() && key.shape.batch() > 1)) {
      return Optional.of("it scales either whole matrices, or the rows and columns of one product");
    }
    return key.areScalesAligned
        ? Optional.empty()
        : Optional.of("it needs scales that start at multiples of 16 bytes");
  }

  private static boolean mayFuse(PlanKey key) {
    return switch (key.output) {
      // cuBLASLt's GELU on doubles is good to only about nine digits.
      case F64 -> key.shape.activation() != Activation.GELU;
      // With fp8 operands, it would read the bias as bfloat16s.
      case F32 -> !key.input.isFloat8() || key.alignmentBias == 0;
      case I32 -> !key.hasEpilogue();
      default -> true;
    };
  }

  private static Optional<Gemm.Plan> plan(Gemm gemm, Gemm.Problem problem) {
    return LongCalls.get(() -> gemm.plan(problem, Workspace.MAX_BYTES));
  }

  void close() {
    kernels.close();
  }
}
