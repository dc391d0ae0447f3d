package dev.warpjar.tck.reference;

import dev.warpjar.model.DriverCodes;
import dev.warpjar.model.DriverException;
import dev.warpjar.spi.Driver;
import dev.warpjar.spi.GraphLoops;
import dev.warpjar.spi.GraphTiming;
import dev.warpjar.tck.bench.Interceptor;
import java.lang.foreign.MemorySegment;
import java.lang.reflect.Parameter;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.stream.Stream;

/** Refuses a handle or an address in another context than the one that made it. */
final class Ownership implements Interceptor {
  /** The fake's handles and addresses lie above this, and sizes below. */
  private static final long LEAST_HANDLE = 1L << 40;

  private static final long NEAR = 1 << 20;

  private final Driver fake;
  private final NavigableMap<Long, Long> contexts = new ConcurrentSkipListMap<>();

  Ownership(Driver fake) {
    this.fake = fake;
  }

  @Override
  public Object intercept(Call call) {
    List<String> names = Stream.of(call.method().getParameters()).map(Parameter::getName).toList();
    if (!names.contains("context")) {
      return call.proceed();
    }
    long context = call.number(0);
    for (int i = 1; i < names.size(); i++) {
      boolean foreign = names.get(i).equals("source") && names.contains("sourceContext");
      long user = foreign ? call.number(names.indexOf("sourceContext")) : context;
      Long owner =
          names.get(i).equals("ordinal")
              ? Long.valueOf(fake.retainContext((int) call.number(i)))
              : ownerOf(call.argument(i));
      if (owner != null && owner != user) {
        throw new DriverException(
            DriverCodes.INVALID_HANDLE, call.name(), names.get(i) + " is another context's");
      }
    }
    Object made = call.proceed();
    if (numberOf(made) >= LEAST_HANDLE) {
      contexts.put(numberOf(made), context);
    }
    if (made instanceof GraphTiming.Timed timed) {
      timed
          .nodes()
          .forEach(
              node ->
                  List.of(node.start(), node.end()).forEach(event -> contexts.put(event, context)));
    }
    return made;
  }

  private Long ownerOf(Object argument) {
    long number = numberOf(argument);
    Map.Entry<Long, Long> below = contexts.floorEntry(number);
    return below != null && number - below.getKey() < NEAR ? below.getValue() : null;
  }

  private static long numberOf(Object value) {
    return switch (value) {
      case Long number -> number;
      case GraphLoops.Loop loop -> loop.graph();
      case GraphTiming.Timed timed -> timed.graph();
      case MemorySegment pinned -> pinned.address();
      case null, default -> 0;
    };
  }
}
