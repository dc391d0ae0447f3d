package dev.warpjar.tck.bench;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.warpjar.spi.GraphLoops;
import dev.warpjar.spi.GraphTiming;
import java.lang.foreign.MemorySegment;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Watches what the api asks of a driver, and notes where that breaks a promise to backends. */
public final class Spy implements Interceptor {
  private static final String STREAM = "stream";

  /** The kind of handle that a call makes. */
  private static final Map<String, String> MAKES =
      Map.ofEntries(
          Map.entry("allocate", "memory"),
          Map.entry("allocateFromPool", "memory"),
          Map.entry("allocatePinned", "pinned memory"),
          Map.entry("createPool", "pool"),
          Map.entry("loadModule", "module"),
          Map.entry("createStream", STREAM),
          Map.entry("createPriorityStream", STREAM),
          Map.entry("createEvent", "event"),
          Map.entry("endCapture", "graph"),
          Map.entry("beginLoopCapture", "graph"),
          Map.entry("instantiate", "executable"));

  /** The kind of handle that a call gives back, as its last argument. */
  private static final Map<String, String> ENDS =
      Map.ofEntries(
          Map.entry("free", "memory"),
          Map.entry("freeToPool", "memory"),
          Map.entry("freePinned", "pinned memory"),
          Map.entry("destroyPool", "pool"),
          Map.entry("unloadModule", "module"),
          Map.entry("destroyStream", STREAM),
          Map.entry("destroyEvent", "event"),
          Map.entry("destroyGraph", "graph"),
          Map.entry("destroyExecutable", "executable"));

  /** The calls whose second argument is a stream. */
  private static final Pattern ON_STREAM =
      Pattern.compile(
          "launch.*|copy.*|fill|.*Capture|.*(From|To)Pool|(record|waitFor)Event|settleFrees|isStreamDone");

  private final Map<String, AtomicInteger> counts = new ConcurrentHashMap<>();
  private final Map<String, Interceptor> replacements = new ConcurrentHashMap<>();
  private final Set<Handle> live = ConcurrentHashMap.newKeySet();
  private final Set<Long> streamsInCall = ConcurrentHashMap.newKeySet();
  private final Set<String> violations = ConcurrentHashMap.newKeySet();
  private volatile Interceptor otherwise = Call::proceed;
  private volatile Runnable onUnfinishedPoll = () -> {};

  private record Handle(String kind, long value) {
    static Handle of(String kind, @Nullable Object made) {
      return new Handle(
          kind,
          switch (Objects.requireNonNull(made)) {
            case MemorySegment pinned -> pinned.address();
            case GraphLoops.Loop loop -> loop.graph();
            default -> (Long) made;
          });
    }
  }

  @Override
  public @Nullable Object intercept(Call call) {
    String name = call.name();
    counts.computeIfAbsent(name, _ -> new AtomicInteger()).incrementAndGet();
    String ended = ENDS.get(name);
    if (ended != null && !live.remove(Handle.of(ended, call.lastArgument()))) {
      throw violation(name + " was given a handle that is not live");
    }
    Object result = ON_STREAM.matcher(name).matches() ? proceedOnStream(call) : proceed(call);
    String made = MAKES.get(name);
    if (made != null) {
      live.add(Handle.of(made, result));
    }
    if (result instanceof GraphTiming.Timed timed) {
      live.add(new Handle("graph", timed.graph()));
      timed
          .nodes()
          .forEach(
              node ->
                  Collections.addAll(
                      live, new Handle("event", node.start()), new Handle("event", node.end())));
    }
    if (name.endsWith("Done") && Boolean.FALSE.equals(result)) {
      onUnfinishedPoll.run();
    }
    return result;
  }

  private @Nullable Object proceedOnStream(Call call) {
    long stream = call.number(1);
    if (!live.contains(new Handle(STREAM, stream))) {
      throw violation(call.name() + " was given a stream that is not live");
    }
    if (!streamsInCall.add(stream)) {
      throw violation(call.name() + " was called while another call was in the same stream");
    }
    try {
      return proceed(call);
    } finally {
      streamsInCall.remove(stream);
    }
  }

  private @Nullable Object proceed(Call call) {
    return replacements.getOrDefault(call.name(), otherwise).intercept(call);
  }

  private AssertionError violation(String what) {
    violations.add(what);
    return new AssertionError(what);
  }

  /** Answers one method's calls in the driver's place. */
  public void replace(String method, Interceptor replacement) {
    replacements.put(method, replacement);
  }

  /** Answers the calls of all other methods in the driver's place. */
  public void replaceAll(Interceptor replacement) {
    otherwise = replacement;
  }

  /** Makes the driver seem to lack a feature. */
  public void hide(Class<?> feature) {
    replace("feature", call -> call.argument(0) == feature ? Optional.empty() : call.proceed());
  }

  /** Allows calls on a stream that the api did not create. */
  public void lendStream(long stream) {
    live.add(new Handle(STREAM, stream));
  }

  /** Runs an action whenever the api is told that a stream or an event is not done. */
  public void onUnfinishedPoll(Runnable action) {
    onUnfinishedPoll = action;
  }

  /** Counts the calls so far of these methods. */
  public int calls(String... methods) {
    return Stream.of(methods)
        .mapToInt(method -> counts.getOrDefault(method, new AtomicInteger()).get())
        .sum();
  }

  /** Returns the number of calls so far for each method. */
  public Map<String, Integer> allCalls() {
    Map<String, Integer> snapshot = new TreeMap<>();
    counts.forEach((method, count) -> snapshot.put(method, count.get()));
    return snapshot;
  }

  /** Names the kind of each handle that has not been given back. */
  public List<String> liveHandles() {
    return live.stream().map(Handle::kind).sorted().toList();
  }

  void assertPromisesKept() {
    assertEquals(Set.of(), violations, "the api's promises to the driver that were broken");
  }
}
