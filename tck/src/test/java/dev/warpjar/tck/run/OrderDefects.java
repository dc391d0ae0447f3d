package dev.warpjar.tck.run;

import dev.warpjar.tck.bench.Interceptor.Call;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Defects for sections 8 and 9. */
final class OrderDefects {
  static final List<Defect> ALL =
      List.of(
          new Defect(
              "8.1",
              "runs a batch of launches backwards",
              "<987654321>",
              b -> LaunchDefects.defersLaunches(b, List::reversed)),
          new Defect(
              "8.2", "fills at once", "the work before the call", b -> jumpsTheQueue(b, "fill")),
          new Defect(
              "8.2",
              "copies on the device at once",
              "the work before the call",
              b -> jumpsTheQueue(b, "copyOnDevice")),
          new Defect(
              "8.2",
              "downloads at once",
              "the work before the call",
              b -> jumpsTheQueue(b, "copyToHost")),
          new Defect(
              "8.2",
              "uploads at once",
              "the work before the call",
              b -> jumpsTheQueue(b, "copyToDevice")),
          new Defect(
              "8.3",
              "gives up on a stream that stays busy",
              "while its kernel runs",
              b ->
                  b.on(
                      "isStreamDone",
                      call -> {
                        for (int polls = 0; polls < 20 && !(boolean) call.proceed(); polls++) {
                          Thread.onSpinWait();
                        }
                        return true;
                      })),
          new Defect(
              "8.4",
              "asks about the whole device for each stream",
              "in vain",
              b -> {
                Set<Long> used = new HashSet<>();
                b.hangs()
                    .on(
                        "launch",
                        call -> {
                          used.add(call.number(1));
                          return call.proceed();
                        })
                    .on(
                        "isStreamDone",
                        call ->
                            (boolean) call.proceed()
                                && used.stream()
                                    .allMatch(
                                        stream -> b.real.isStreamDone(call.number(0), stream)));
              }),
          new Defect(
              "9.1",
              "calls an event done only once it was recorded",
              "<true>",
              b -> {
                Map<Long, Call> records = remembersRecords(b);
                b.on(
                    "isEventDone",
                    call -> records.containsKey(call.number(1)) && (boolean) call.proceed());
              }),
          new Defect("9.2", "records nothing", "<false>", b -> b.ignores("recordEvent")),
          new Defect(
              "9.3",
              "asks about the stream for its event",
              "in vain",
              b -> {
                Map<Long, Call> records = remembersRecords(b.hangs());
                b.on(
                    "isEventDone",
                    call ->
                        b.real.isStreamDone(call.number(0), records.get(call.number(1)).number(1)));
              }),
          new Defect("9.4", "does not wait", "did not wait", b -> b.ignores("waitForEvent")),
          new Defect(
              "9.5",
              "waits for an event's latest record",
              "did not wait",
              b -> bindsWaitsLate(b, "recordEvent")),
          new Defect(
              "9.6",
              "drops the waits for a destroyed event",
              "did not wait",
              b -> bindsWaitsLate(b, "destroyEvent")),
          new Defect(
              "9.7",
              "gives seconds",
              "in nanoseconds",
              b -> b.on("elapsedMillis", call -> (float) call.proceed() / 1000)),
          new Defect(
              "9.8",
              "times every event",
              "nothing was thrown",
              b -> b.on("createEvent", call -> call.with(1, true).proceed())));

  private OrderDefects() {}

  static void jumpsTheQueue(BrokenBackend backend, String method) {
    backend.on(
        method,
        call -> {
          long context = call.number(0);
          long side = backend.real.createStream(context);
          call.with(1, side).proceed();
          while (!backend.real.isStreamDone(context, side)) {
            Thread.onSpinWait();
          }
          backend.real.destroyStream(context, side);
          return null;
        });
  }

  private static Map<Long, Call> remembersRecords(BrokenBackend backend) {
    Map<Long, Call> records = new HashMap<>();
    backend.on(
        "recordEvent",
        call -> {
          records.put(call.number(2), call);
          return call.proceed();
        });
    return records;
  }

  /**
   * Keeps a wait and the launch behind it back, and loses the wait if a certain call comes first.
   */
  private static void bindsWaitsLate(BrokenBackend backend, String losingCall) {
    List<Call> deferred = new ArrayList<>();
    backend.onEveryCall(
        call -> {
          if (call.name().equals("waitForEvent")
              || (call.name().equals("launch") && deferred.size() == 1)) {
            return deferred.add(call);
          }
          deferred.stream().skip(call.name().equals(losingCall) ? 1 : 0).forEach(Call::proceed);
          deferred.clear();
          return call.proceed();
        });
  }
}
