package dev.warpjar.examples;

import static java.lang.foreign.ValueLayout.JAVA_FLOAT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.junit.jupiter.api.Assumptions.abort;

import dev.warpjar.Allocator;
import dev.warpjar.CudaSource;
import dev.warpjar.Device;
import dev.warpjar.DeviceArray;
import dev.warpjar.DeviceGraph;
import dev.warpjar.DeviceStream;
import dev.warpjar.KernelModule;
import dev.warpjar.Launch;
import dev.warpjar.MemoryPool;
import dev.warpjar.PinnedBuffer;
import dev.warpjar.StreamLoan;
import dev.warpjar.examples.kernels.Vectors;
import dev.warpjar.fake.FakeBackend;
import dev.warpjar.model.DeviceFaultException;
import dev.warpjar.model.WarpjarException;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Runs the code that the manual shows. */
@Timeout(60)
class ManualTest {
  private final FakeBackend fake = new FakeBackend();
  @AutoClose private final Device gpu = Device.open(fake);
  private final Vectors vectors = Vectors.load(gpu);
  private final DeviceArray.OfFloat x = gpu.upload(new float[] {1, 2});
  private final DeviceArray.OfFloat y = gpu.upload(new float[] {0, 0});
  private final int n = (int) x.length();

  private interface Library {
    void queueWork(long stream, long address);
  }

  private void assertResult(float... expected) {
    assertThat(y.toArray()).containsExactly(expected);
    assertThat(fake.findings()).isEmpty();
  }

  @Test
  void ptxText() {
    String ptx = Vectors.AREA.ptx().iterator().next().ptx().text();
    try (KernelModule module = gpu.loadPtx(ptx)) {
      module.kernel("saxpy").launch(Launch.over(n), n, 2f, x, y);
    }
    assertResult(2, 4);
  }

  @Test
  void pools() {
    try (MemoryPool pool = gpu.newPool(64 << 20); // the budget, in bytes
        DeviceStream stream = gpu.newStream()) {
      Allocator inOrder = pool.on(stream);
      for (int step = 0; step < 100; step++) {
        try (var scratch = inOrder.allocateFloats(n)) { // reuses the last step's memory
          scratch.fill(step, stream);
          vectors.saxpy(Launch.over(n).on(stream), n, 1f, scratch, y);
        }
      }
    }
    assertResult(4950, 4950);
  }

  @Test
  void futures() {
    DeviceStream stream = gpu.newStream();
    PinnedBuffer request = gpu.allocatePinned(x.byteSize());
    PinnedBuffer reply = gpu.allocatePinned(y.byteSize());
    request.segment().copyFrom(MemorySegment.ofArray(new float[] {3, 4}));

    x.copyFrom(request, stream);
    vectors.saxpy(Launch.over(n).on(stream), n, 2f, x, y);
    y.copyTo(reply, stream);
    CompletableFuture<float[]> answer =
        stream.whenDone().thenApply(_ -> reply.segment().toArray(JAVA_FLOAT));

    assertThat(answer.join()).containsExactly(6, 8);
  }

  @Test
  void graphs() {
    Launch all = Launch.over(n);
    try (DeviceGraph graph =
        gpu.defaultStream().recordGraph(() -> vectors.saxpy(all, n, 1f, x, y))) {
      graph.launch();
      graph.update(() -> vectors.saxpy(all, n, 10f, x, y)); // the same calls, with new arguments
      graph.launch();
    }
    assertResult(11, 22);
  }

  @Test
  void branches() {
    DeviceStream stream = gpu.defaultStream();
    DeviceArray.OfFloat z = gpu.upload(new float[] {5, 5});
    Launch all = Launch.over(n);
    Runnable calls =
        () -> {
          stream.branch(
              () -> vectors.saxpy(all, n, 2f, x, y), // these two may run side by side
              () -> vectors.saxpy(all, n, 3f, x, z));
          vectors.saxpy(all, n, 1f, z, y); // follows both
        };
    stream.recordGraph(calls).launch();
    assertResult(10, 15);
  }

  @Test
  void pinnedArrays() {
    float[] request = {3, 4};
    try (PinnedBuffer buffer = gpu.allocatePinned((long) n * Float.BYTES)) {
      DeviceArray.OfFloat shared = buffer.asFloats();
      shared.copyFrom(request); // an ordinary copy on the host
      vectors.saxpy(Launch.over(n), n, 2f, x, shared);
      float[] answer = shared.toArray();
      assertThat(answer).containsExactly(5, 8);
    }
  }

  @Test
  void faults() {
    CompletableFuture<String> unhealthy = new CompletableFuture<>();
    gpu.onFault(fault -> unhealthy.complete(fault.getMessage()));

    vectors.saxpy(Launch.over(n + 1), n + 1, 1f, x, y);
    assertThatExceptionOfType(DeviceFaultException.class).isThrownBy(y::toArray);
    assertThat(unhealthy.join()).contains("vectors.saxpy");
  }

  @Test
  void loans() {
    List<Long> given = new ArrayList<>();
    Library library = (handle, address) -> given.addAll(List.of(handle, address));
    DeviceStream stream = gpu.defaultStream();
    try (StreamLoan loan = stream.lend()) {
      library.queueWork(loan.streamHandle(), loan.address(y));
    }
    assertThat(given).containsExactly(stream.handle(), y.address());
  }

  @Test
  void sourceText() {
    try {
      var _ = CudaSource.of("empty", "").compile(gpu.caps().capability());
    } catch (WarpjarException noLibrary) {
      assertThat(noLibrary).hasMessageStartingWith("Cannot compile at run time");
      abort(noLibrary.getMessage());
    }
    CudaSource source =
        CudaSource.of("set", "extern \"C\" __global__ void set(float* y) { *y = VALUE; }")
            .withOptions("-DVALUE=42");
    try (KernelModule module = gpu.load(source.compile(gpu.caps().capability()))) {
      module.kernel("set").launch(Launch.of(1, 1), y);
    }
    assertResult(42, 0);
  }
}
