package dev.warpjar.blas;

import static java.lang.foreign.ValueLayout.JAVA_FLOAT;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;

import dev.warpjar.fake.FakeBackend;
import dev.warpjar.model.CudaAbiEvidence;
import dev.warpjar.model.CudaSymbolEvidence;
import dev.warpjar.spi.Backend;
import dev.warpjar.spi.Driver;
import dev.warpjar.spi.Probe;
import dev.warpjar.spi.toolkit.CudaLibraries;
import dev.warpjar.spi.toolkit.Gemm;
import java.lang.foreign.MemorySegment;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;

/**
 * A backend on the fake that claims native handles, and libraries for it that multiply column-major
 * floats and halves on the host. Its cuBLASLt fuses a bias and ReLU, but not GELU.
 */
final class StandInLibraries implements Backend, CudaLibraries {
  final List<String> events = new CopyOnWriteArrayList<>();
  final Set<Gemm.Library> missing = EnumSet.noneOf(Gemm.Library.class);
  final Set<Gemm.Library> wrongOnHalves = EnumSet.noneOf(Gemm.Library.class);
  boolean hasGemmEx = true;

  private final Driver driver;

  StandInLibraries() {
    this(FakeBackend.builder());
  }

  StandInLibraries(FakeBackend.Builder fake) {
    driver = ((Probe.Ready) fake.checks(false).build().probe()).driver();
  }

  long count(String event) {
    return events.stream().filter(it -> it.startsWith(event)).count();
  }

  @Override
  public String name() {
    return "stand-in";
  }

  @Override
  public int priority() {
    return 0;
  }

  @Override
  public Probe probe() {
    return new Probe.Ready(
        (Driver)
            Proxy.newProxyInstance(
                Driver.class.getClassLoader(),
                new Class<?>[] {Driver.class},
                (_, method, arguments) -> {
                  try {
                    return method.getName().equals("hasNativeHandles")
                        ? true
                        : method.invoke(driver, arguments);
                  } catch (InvocationTargetException e) {
                    throw e.getCause();
                  }
                }));
  }

  @Override
  public CudaAbiEvidence evidence() {
    List<CudaSymbolEvidence> gemmEx = List.of(new CudaSymbolEvidence("cublasGemmEx", hasGemmEx));
    var library =
        new CudaAbiEvidence.Library(
            Optional.of("here"), Optional.empty(), List.of(), gemmEx, List.of());
    return new CudaAbiEvidence(library, library, library, library, Optional.empty());
  }

  @Override
  public Optional<Probe.Missing> obstacle(Gemm.Library library) {
    return Optional.of(new Probe.Missing(library + " is away", "fetch it"))
        .filter(_ -> missing.contains(library));
  }

  @Override
  public Gemm open(Gemm.Library library, long context) {
    events.add("open " + library);
    return new Gemm() {
      @Override
      public Optional<Plan> plan(Problem p, long maxWorkspaceBytes) {
        boolean bare = p.biasAlignment() == 0 && p.activation() == Activation.NONE;
        if (!bare && (library == Library.CUBLAS || p.activation() == Activation.GELU)) {
          return Optional.empty();
        }
        events.add("plan " + p.a().element() + " " + p.m() + " aligned " + p.c().alignment());
        boolean wrong = wrongOnHalves.contains(library) && p.a().element() == Element.F16;
        return Optional.of(new HostPlan(context, p, wrong ? 1 : 0));
      }

      @Override
      public void close() {
        events.add("destroy " + library);
      }
    };
  }

  private final class HostPlan implements Gemm.Plan {
    private final long context;
    private final Gemm.Problem p;
    private final int error;

    HostPlan(long context, Gemm.Problem problem, int error) {
      this.context = context;
      this.p = problem;
      this.error = error;
    }

    @Override
    public int candidates() {
      return 2;
    }

    @Override
    public long workspaceBytes(int candidate) {
      return 1000;
    }

    @Override
    public void run(
        int candidate,
        double alpha,
        long a,
        long b,
        double beta,
        long c,
        long bias,
        long workspace,
        long stream) {
      events.add("run in " + workspace);
      Copy left = new Copy(stream, a, p.a(), p.m(), p.k(), p.batch());
      Copy right = new Copy(stream, b, p.b(), p.k(), p.n(), p.batch());
      Copy result = new Copy(stream, c, p.c(), p.m(), p.n(), p.batch());
      Copy added = new Copy(stream, p.biasAlignment() == 0 ? c : bias, p.c(), p.m(), 1, 1);
      for (int i = 0; i < p.batch() * p.m() * p.n(); i++) {
        int matrix = i / (p.m() * p.n());
        int row = i % p.m();
        int column = i / p.m() % p.n();
        double sum = error + (p.biasAlignment() == 0 ? 0 : added.get(0, row, 0));
        sum += beta == 0 ? 0 : beta * result.get(matrix, row, column);
        for (int k = 0; k < p.k(); k++) {
          sum += alpha * left.get(matrix, row, k) * right.get(matrix, k, column);
        }
        boolean cut = p.activation() == Gemm.Activation.RELU && sum < 0;
        result.set(matrix, row, column, cut ? 0 : (float) sum);
      }
      driver.copyToDevice(context, stream, c, result.memory, 0, result.memory.byteSize());
      await(stream);
      List.of(left, right, result, added).forEach(it -> driver.freePinned(context, it.memory));
    }

    private void await(long stream) {
      while (!driver.isStreamDone(context, stream)) {
        Thread.onSpinWait();
      }
    }

    @Override
    public void close() {
      events.add("forget");
    }

    private final class Copy {
      final MemorySegment memory;
      private final Gemm.Matrix layout;
      private final boolean half;

      Copy(long stream, long address, Gemm.Matrix layout, int rows, int columns, int batch) {
        this.layout = layout;
        this.half = layout.element() == Gemm.Element.F16;
        long bytes = (index(batch - 1, rows - 1, columns - 1) + 1) * (half ? 2 : 4);
        this.memory = driver.allocatePinned(context, bytes);
        driver.copyToHost(context, stream, address, memory, 0, bytes);
        await(stream);
      }

      private long index(int matrix, long row, long column) {
        return matrix * layout.stride()
            + (layout.transposed()
                ? row * layout.leading() + column
                : column * layout.leading() + row);
      }

      float get(int matrix, int row, int column) {
        long at = index(matrix, row, column);
        return half
            ? Float.float16ToFloat(memory.getAtIndex(JAVA_SHORT, at))
            : memory.getAtIndex(JAVA_FLOAT, at);
      }

      void set(int matrix, int row, int column, float value) {
        long at = index(matrix, row, column);
        if (half) {
          memory.setAtIndex(JAVA_SHORT, at, Float.floatToFloat16(value));
        } else {
          memory.setAtIndex(JAVA_FLOAT, at, value);
        }
      }
    }
  }
}
