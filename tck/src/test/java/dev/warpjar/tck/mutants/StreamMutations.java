package dev.warpjar.tck.mutants;

import dev.warpjar.spi.Driver;
import dev.warpjar.spi.ReuseChecks;
import dev.warpjar.tck.bench.Interceptor;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** Work that goes to another stream than the one that was named, more or less in order. */
final class StreamMutations implements Interceptor {
  private enum Mistake {
    ELSEWHERE("runs on another stream"),
    EARLY("runs ahead of earlier work"),
    PAST_WAITS("runs ahead of earlier waits"),
    LATE("runs behind later work"),
    UNCAPTURED("escapes a capture");

    final String what;

    Mistake(String what) {
      this.what = what;
    }
  }

  private final Driver sound;
  private final Method method;
  private final Mistake mistake;
  private final Set<Long> capturing = ConcurrentHashMap.newKeySet();

  /** For each stream that ends in waits, an event that stands for the work before them. */
  private final Map<Long, Long> beforeWaits = new ConcurrentHashMap<>();

  private StreamMutations(Driver sound, Method method, Mistake mistake) {
    this.sound = sound;
    this.method = method;
    this.mistake = mistake;
  }

  static List<Mutant> of(Method method) {
    return Stream.of(Mistake.values())
        .filter(_ -> takesStream(method))
        .map(
            mistake ->
                new Mutant(
                    method,
                    mistake.what,
                    null,
                    sound -> new StreamMutations(sound, method, mistake)))
        .toList();
  }

  private static boolean takesStream(Method method) {
    return method.getParameterCount() > 1 && method.getParameters()[1].getName().equals("stream");
  }

  @Override
  public Object intercept(Call call) {
    if (!takesStream(call.method()) || call.number(1) == ReuseChecks.AT_ONCE) {
      return call.proceed();
    }
    long stream = call.number(1);
    Long beforeItsWaits = beforeWaits.get(stream);
    boolean captured = capturing.contains(stream);
    watch(call, stream);
    if (!call.method().equals(method) || captured != (mistake == Mistake.UNCAPTURED)) {
      return call.method().equals(method) && mistake == Mistake.ELSEWHERE
          ? aside(call, null, false)
          : call.proceed();
    }
    return switch (mistake) {
      case ELSEWHERE, UNCAPTURED -> aside(call, null, false);
      case EARLY -> aside(call, null, true);
      case PAST_WAITS ->
          beforeItsWaits == null ? call.proceed() : aside(call, beforeItsWaits, true);
      case LATE -> aside(call, mark(call.number(0), stream), false);
    };
  }

  private void watch(Call call, long stream) {
    switch (call.name()) {
      case "beginCapture", "beginLoopCapture" -> capturing.add(stream);
      case "fork" -> capturing.add(call.number(2));
      case "endCapture", "endLoopCapture" -> capturing.clear();
      case "waitForEvent" -> {
        if (mistake == Mistake.PAST_WAITS) {
          beforeWaits.computeIfAbsent(stream, _ -> mark(call.number(0), stream));
        }
      }
      case "isStreamDone" -> {}
      default -> beforeWaits.remove(stream);
    }
  }

  private Object aside(Call call, Long after, boolean awaited) {
    long context = call.number(0);
    long side = sound.createStream(context);
    if (after != null) {
      sound.waitForEvent(context, side, after);
    }
    Object result = call.with(1, side).proceed();
    if (awaited) {
      sound.waitForEvent(context, call.number(1), mark(context, side));
    }
    if (!call.name().equals("destroyStream")) {
      sound.destroyStream(context, side); // The fake still runs its work.
    }
    return result;
  }

  private long mark(long context, long stream) {
    long event = sound.createEvent(context, false);
    sound.recordEvent(context, stream, event);
    return event;
  }
}
