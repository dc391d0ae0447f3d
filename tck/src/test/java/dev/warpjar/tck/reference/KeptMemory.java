package dev.warpjar.tck.reference;

import dev.warpjar.spi.Driver;
import dev.warpjar.tck.bench.Interceptor;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;

/** Has pools and streams hold device memory, as NVIDIA's do and the fake's do not. */
final class KeptMemory implements Interceptor {
  private static final long STREAM_BYTES = 512 << 10;

  private final Driver fake;
  private final Map<Long, Pool> pools = new HashMap<>();
  private final Map<Long, Piece> used = new HashMap<>();
  private final Map<Long, Long> contextOfStream = new HashMap<>();

  private record Piece(Pool pool, long bytes) {}

  private static final class Pool {
    final long context;
    final Map<Long, Long> unsettledByStream = new HashMap<>();
    long settled;

    Pool(long context) {
      this.context = context;
    }

    long kept() {
      return settled + unsettledByStream.values().stream().mapToLong(Long::longValue).sum();
    }
  }

  KeptMemory(Driver fake) {
    this.fake = fake;
  }

  @Override
  public Object intercept(Call call) {
    Object result = call.proceed();
    synchronized (this) {
      return switch (call.name()) {
        case "freeMemoryBytes" -> (long) result - keptIn(call.number(0));
        case "reservedBytes" ->
            OptionalLong.of(((OptionalLong) result).getAsLong() + pools.get(call.number(1)).kept());
        default -> {
          note(call, result);
          yield result;
        }
      };
    }
  }

  private void note(Call call, Object result) {
    switch (call.name()) {
      case "createStream" -> contextOfStream.put((long) result, call.number(0));
      case "destroyStream" -> contextOfStream.remove(call.number(1));
      case "createPool" -> pools.put((long) result, new Pool(call.number(0)));
      case "destroyPool" -> pools.remove(call.number(1));
      case "allocateFromPool" -> {
        Pool pool = pools.get(call.number(2));
        pool.unsettledByStream.computeIfPresent(
            call.number(1), (_, kept) -> Math.max(0, kept - call.number(3)));
        used.put((long) result, new Piece(pool, call.number(3)));
      }
      case "freeToPool" -> {
        Piece piece = used.remove(call.number(2));
        if (piece != null) {
          piece.pool.unsettledByStream.merge(call.number(1), piece.bytes, Long::sum);
        }
      }
      case "settleFrees" -> settle(call.number(0), call.number(1));
      case "trimPool" -> {
        Pool pool = pools.get(call.number(1));
        pool.settled = Math.min(pool.settled, call.number(2));
      }
      default -> {}
    }
  }

  private void settle(long context, long stream) {
    if (fake.isStreamDone(context, stream)) {
      for (Pool pool : pools.values()) {
        pool.settled += Objects.requireNonNullElse(pool.unsettledByStream.remove(stream), 0L);
      }
    }
  }

  private long keptIn(long context) {
    return Collections.frequency(contextOfStream.values(), context) * STREAM_BYTES
        + pools.values().stream()
            .filter(pool -> pool.context == context)
            .mapToLong(Pool::kept)
            .sum();
  }
}
