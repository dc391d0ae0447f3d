package dev.warpjar.it.stress;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.warpjar.Device;
import dev.warpjar.DeviceArray;
import dev.warpjar.DeviceEvent;
import dev.warpjar.DeviceStream;
import dev.warpjar.Launch;
import dev.warpjar.MemoryPool;
import dev.warpjar.PinnedBuffer;
import dev.warpjar.model.DeviceOutOfMemoryException;
import dev.warpjar.model.WaitInterruptedException;
import dev.warpjar.tck.kernels.Probes;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.ExecutionException;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Serves requests as a careless server would, each in one of many ways that its seed picks. */
final class Service implements AutoCloseable {
  private static final int STREAMS = 16;
  private static final int MORE_STREAMS_THAN_A_WAVE = 256;
  private static final int LONGEST_REQUEST = 64;
  private static final long SCARCE_BUDGET = 256;
  private static final long MORE_THAN_ANY_DEVICE = 1L << 50;

  private final Device gpu;
  private final Probes kernels;
  private final MemoryPool scarce;
  private final List<DeviceStream> streams;

  /** How a request may end. A wrong result is an {@link AssertionError} instead. */
  enum Ending {
    VERIFIED,
    ABANDONED,
    INTERRUPTED,
    OUT_OF_MEMORY
  }

  Service(Device gpu) {
    this.gpu = gpu;
    this.kernels = Probes.load(gpu);
    this.scarce = gpu.newPool(SCARCE_BUDGET);
    this.streams = Stream.generate(gpu::newStream).limit(STREAMS).toList();
    // The driver keeps device memory for the most streams there have ever been. Each new record
    // would look like a leak, so set one that no wave reaches.
    Stream.generate(gpu::newStream).limit(MORE_STREAMS_THAN_A_WAVE).toList().forEach(this::useUp);
  }

  private void useUp(DeviceStream stream) {
    try (stream;
        DeviceArray.OfInt array = gpu.pool().on(stream).allocateInts(1)) {
      array.fill(0, stream);
    }
  }

  Ending serve(long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    try {
      if (random.nextInt(500) == 0) {
        gpu.allocateBytes(MORE_THAN_ANY_DEVICE).close();
      }
      if (random.nextInt(100) == 0) {
        try (DeviceStream own = gpu.newStream()) {
          return serveOn(own, random);
        }
      }
      return serveOn(streams.get(random.nextInt(STREAMS)), random);
    } catch (DeviceOutOfMemoryException e) {
      return Ending.OUT_OF_MEMORY;
    } catch (WaitInterruptedException | InterruptedException e) {
      return Ending.INTERRUPTED;
    }
  }

  private Ending serveOn(DeviceStream stream, SplittableRandom random) throws InterruptedException {
    int[] input = random.ints(1 + random.nextInt(LONGEST_REQUEST)).toArray();
    int digit = random.nextInt(10);
    MemoryPool pool = random.nextInt(10) == 0 ? scarce : gpu.pool();
    try (DeviceArray.OfInt values = (random.nextBoolean() ? pool : pool.on(stream)).upload(input)) {
      kernels.append(Launch.of(1, input.length).on(stream), input.length, values, digit);
      if (random.nextInt(10) == 0) {
        return Ending.ABANDONED; // Closed under its kernel, and soon another request's memory.
      }
      assertArrayEquals(
          IntStream.of(input).map(value -> value * 10 + digit).toArray(),
          read(values, stream, random.nextInt(1000)));
      return Ending.VERIFIED;
    }
  }

  private int[] read(DeviceArray.OfInt values, DeviceStream stream, int way)
      throws InterruptedException {
    if (way < 2) {
      try (PinnedBuffer buffer = gpu.allocatePinned(values.byteSize())) {
        values.copyTo(buffer, stream);
        buffer.synchronize();
        return buffer.segment().toArray(JAVA_INT);
      }
    }
    if (way < 100) {
      try (DeviceEvent done = stream.record()) {
        done.synchronize();
      }
    } else if (way < 300) {
      try {
        stream.whenDone().get();
      } catch (ExecutionException e) {
        throw new AssertionError(e);
      }
    }
    return values.toArray();
  }

  /** Waits for abandoned work, checks that all memory came back, and gives it to the driver. */
  void settle() {
    gpu.synchronize();
    for (MemoryPool pool : List.of(gpu.pool(), scarce)) {
      assertEquals(0, pool.usedBytes(), "the bytes in use between waves");
      pool.trim();
      assertEquals(0, pool.reservedBytes(), "the bytes reserved after trimming");
    }
    assertEquals(STREAMS + 1, gpu.openResources().size(), "what is open between waves");
  }

  @Override
  public void close() {
    streams.forEach(DeviceStream::close);
    scarce.close();
  }
}
