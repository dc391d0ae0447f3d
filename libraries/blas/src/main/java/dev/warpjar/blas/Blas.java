package dev.warpjar.blas;

import dev.warpjar.Device;
import dev.warpjar.DeviceArray;
import dev.warpjar.DeviceStream;
import dev.warpjar.model.WarpjarException;
import dev.warpjar.spi.toolkit.CudaLibraries;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Multiplies matrices on one device. Open one and share it: any thread may call it, and it keeps
 * the libraries' handles, a workspace and plans for each stream.
 *
 * <p>A product is queued on its stream like a launch, and can be recorded in a graph. A, B and C
 * are all floats, doubles, halves or bfloat16s, except that C may be floats for the last two. A and
 * B may also be fp8, in either format each, or signed bytes. C is then halves, bfloat16s or floats,
 * or for bytes also ints. Sums are kept in floats, in doubles for doubles and in ints for bytes. An
 * array may be longer than its matrices.
 */
public final class Blas implements AutoCloseable {
  private final Device device;
  private final Lanes lanes;
  private final Planner planner;

  Blas(Device device, Supplier<Optional<CudaLibraries>> libraries) {
    this(device, libraries, new OwnKernels(device, _ -> true));
  }

  Blas(Device device, Supplier<Optional<CudaLibraries>> libraries, OwnKernels kernels) {
    this.device = device;
    this.planner = new Planner(device, new Libraries(device, libraries), kernels);
    this.lanes = new Lanes(device);
  }

  /** Opens one, which the device closes if it is left. The first product loads what it needs. */
  public static Blas open(Device device) {
    return new Blas(device, CudaLibraries::find);
  }

  /**
   * Queues a product into {@code c}.
   *
   * @return the path that it takes, and why
   * @throws IllegalArgumentException with the sizes, before anything runs, if an array is too
   *     short, of the wrong type or another device's, or if C overlaps A, B or itself
   * @throws IllegalStateException if this, an array or the stream is closed
   * @throws WarpjarException if the product demands a path that cannot compute it here
   */
  public MatmulRoute multiply(Matmul matmul, DeviceArray a, DeviceArray b, DeviceArray c) {
    return queue(matmul, a, b, null, c);
  }

  /**
   * As {@link #multiply(Matmul, DeviceArray, DeviceArray, DeviceArray)}, adding a bias to every
   * row. It has exactly n elements of C's type.
   */
  public MatmulRoute multiply(
      Matmul matmul, DeviceArray a, DeviceArray b, DeviceArray bias, DeviceArray c) {
    return queue(matmul, a, b, Objects.requireNonNull(bias, "bias"), c);
  }

  /**
   * Times cuBLASLt's candidates for a product, and waits for that. From then on every stream uses
   * the fastest for products of the same sizes, types, epilogue and alignment. The results go to a
   * temporary array, so {@code c} keeps its values. On other paths there is nothing to time.
   *
   * @return the route that such products now take
   * @throws IllegalStateException if this thread is recording the stream; and as {@link
   *     #multiply(Matmul, DeviceArray, DeviceArray, DeviceArray)}
   */
  public MatmulRoute tune(Matmul matmul, DeviceArray a, DeviceArray b, DeviceArray c) {
    return time(matmul, a, b, null, c);
  }

  /** As {@link #tune(Matmul, DeviceArray, DeviceArray, DeviceArray)}, with a bias. */
  public MatmulRoute tune(
      Matmul matmul, DeviceArray a, DeviceArray b, DeviceArray bias, DeviceArray c) {
    return time(matmul, a, b, Objects.requireNonNull(bias, "bias"), c);
  }

  private MatmulRoute queue(
      Matmul matmul, DeviceArray a, DeviceArray b, @Nullable DeviceArray bias, DeviceArray c) {
    DeviceStream stream = streamOf(matmul);
    Lane lane = lanes.enter(stream);
    try {
      Plan plan = plan(lane, matmul, a, b, bias, c);
      plan.run(stream, matmul.alpha, a, b, matmul.beta, c, bias, matmul.scales);
      return plan.route();
    } finally {
      lane.lock.unlock();
    }
  }

  private MatmulRoute time(
      Matmul matmul, DeviceArray a, DeviceArray b, @Nullable DeviceArray bias, DeviceArray c) {
    DeviceStream stream = streamOf(matmul);
    if (Workspace.isRecording(stream)) {
      throw new IllegalStateException("Cannot tune while recording a graph. Tune first.");
    }
    Lane lane = lanes.enter(stream);
    try {
      if (plan(lane, matmul, a, b, bias, c) instanceof LibraryPlan plan && plan.candidates() > 1) {
        int fastest = 0;
        try (DeviceArray scratch = lane.key.output.allocate(device, matmul.shape.c().extent())) {
          scratch.asBytes().fill((byte) 0, stream);
          Runnable product =
              () -> plan.run(stream, matmul.alpha, a, b, matmul.beta, scratch, bias, matmul.scales);
          fastest = CandidateRace.fastest(plan, stream, product);
          planner.keepTuned(lane.key, fastest);
        } finally {
          plan.choose(fastest);
        }
      }
      return planner.planFor(lane).route();
    } finally {
      lane.lock.unlock();
    }
  }

  private Plan plan(
      Lane lane,
      Matmul matmul,
      DeviceArray a,
      DeviceArray b,
      @Nullable DeviceArray bias,
      DeviceArray c) {
    Operands.check(streamOf(matmul), matmul, a, b, bias, c, lane.key);
    lane.key.productIsZero = matmul.alpha == 0 || matmul.shape.k() == 0;
    return planner.planFor(lane);
  }

  @SuppressWarnings("ReferenceEquality")
  private DeviceStream streamOf(Matmul matmul) {
    DeviceStream stream = matmul.stream == null ? device.defaultStream() : matmul.stream;
    if (stream.device() != device) {
      throw new IllegalArgumentException(
          "The stream belongs to another Device. Take it from the one that this Blas was opened on.");
    }
    return stream;
  }

  /**
   * Frees the handles and workspaces. Queued products and recorded graphs still run. cuBLAS may
   * wait for the whole device here, so do not close one while a graph is being recorded.
   */
  @Override
  public void close() {
    lanes.close();
    planner.close();
  }
}
