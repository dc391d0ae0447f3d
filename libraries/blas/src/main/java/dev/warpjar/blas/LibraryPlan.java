package dev.warpjar.blas;

import dev.warpjar.DeviceArray;
import dev.warpjar.DeviceStream;
import dev.warpjar.StreamLoan;
import dev.warpjar.model.WarpjarException;
import dev.warpjar.spi.toolkit.Gemm;
import dev.warpjar.spi.toolkit.LongCalls;
import org.jspecify.annotations.Nullable;

/** A call of cuBLAS or cuBLASLt, and then a kernel for the epilogue that it could not fuse. */
final class LibraryPlan implements Plan {
  private final Gemm.Plan product;
  private final @Nullable KernelPlan epilogue;
  private final Workspace workspace;
  private final MatmulPath path;
  private final String why;
  private final String name;
  private int candidate;
  private MatmulRoute route;
  private boolean warm;

  LibraryPlan(
      MatmulPath path,
      Shape shape,
      Gemm.Plan product,
      @Nullable KernelPlan epilogue,
      Workspace workspace,
      String why) {
    this.product = product;
    this.epilogue = epilogue;
    this.workspace = workspace;
    this.path = path;
    this.name = "(cuBLAS, " + shape + ")";
    this.why = (epilogue == null ? "" : "the epilogue is a second kernel; ") + why;
    this.route = new MatmulRoute(path, "the library's first choice; " + this.why);
  }

  int candidates() {
    return product.candidates();
  }

  /** Uses this candidate from now on, as the one that tuning found fastest. */
  void choose(int candidate) {
    this.candidate = candidate;
    this.warm = false;
    this.route =
        new MatmulRoute(
            path, "tuned to candidate %d of %d; %s".formatted(candidate + 1, candidates(), why));
  }

  @Override
  public MatmulRoute route() {
    return route;
  }

  @Override
  public void run(
      DeviceStream stream,
      double alpha,
      DeviceArray a,
      DeviceArray b,
      double beta,
      DeviceArray c,
      @Nullable DeviceArray bias,
      @Nullable Scales scales) {
    DeviceArray scratch = workspace.take(stream, product.workspaceBytes(candidate));
    try (StreamLoan loan = stream.lend(name)) {
      // The library computes the transposed product, in which B comes first.
      long left = loan.address(b);
      long right = loan.address(a);
      long result = loan.address(c);
      long added = bias == null ? 0 : loan.address(bias);
      long spare = scratch == null ? 0 : loan.address(scratch);
      long handle = loan.streamHandle();
      if (scales != null) {
        product.useScales(loan.address(scales.ofB()), loan.address(scales.ofA()));
      }
      if (warm) {
        product.run(candidate, alpha, left, right, beta, result, added, spare, handle);
      } else {
        // The first call loads the library's kernel, which is too slow for a carrier thread.
        warm =
            LongCalls.get(
                () -> {
                  product.run(candidate, alpha, left, right, beta, result, added, spare, handle);
                  return true;
                });
      }
    } catch (WarpjarException e) {
      // The libraries have no status for an earlier kernel's fault. The driver will name it.
      boolean _ = stream.isIdle();
      throw e;
    } finally {
      workspace.giveBack(scratch);
    }
    if (epilogue != null) {
      epilogue.run(stream, 0, a, b, 1, c, bias, null);
    }
  }

  @Override
  public void close() {
    product.close();
  }
}
