package dev.warpjar.tck.run;

import dev.warpjar.model.DriverException;
import dev.warpjar.spi.Graphs;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;

/** Defects for section 15. */
final class GraphDefects {
  private static final int CAPTURE_INVALIDATED = 901;
  private static final int CAPTURE_WRONG_THREAD = 908;

  static final List<Defect> ALL =
      List.of(
          new Defect(
              "15.1",
              "runs a fill instead of capturing it",
              "what capturing wrote",
              b -> OrderDefects.jumpsTheQueue(b, "fill")),
          new Defect(
              "15.2",
              "captures in the mode that is bound to a thread",
              "908",
              b -> {
                AtomicReference<Thread> capturer = new AtomicReference<>();
                b.on(
                        "beginCapture",
                        call -> {
                          capturer.set(Thread.currentThread());
                          return call.proceed();
                        })
                    .on(
                        "endCapture",
                        call -> {
                          Object graph = call.proceed();
                          if (!Thread.currentThread().equals(capturer.get())) {
                            throw new DriverException(
                                CAPTURE_WRONG_THREAD, "cuStreamEndCapture", "");
                          }
                          return graph;
                        });
              }),
          new Defect(
              "15.3", "instantiates only at the launch", "cuGraph", GraphDefects::instantiatesLate),
          new Defect(
              "15.4",
              "lets replays of one executable overlap",
              "overtook",
              GraphDefects::instantiatesLate),
          new Defect(
              "15.5",
              "claims an update that it did not make",
              "<11>",
              b -> b.on("tryUpdate", _ -> true)),
          new Defect(
              "15.6",
              "updates and then declines",
              "<23>",
              b -> {
                Graphs graphs = graphs(b);
                Map<Object, Object> replaced = new HashMap<>();
                b.on(
                        "tryUpdate",
                        call -> {
                          replaced.put(
                              call.argument(1), graphs.instantiate(call.number(0), call.number(2)));
                          return false;
                        })
                    .on(
                        "launchGraph",
                        call -> call.with(2, replaced.get(call.argument(2))).proceed());
              }),
          new Defect(
              "15.7",
              "stays in a capture that has failed",
              "expected: <42> but was: <4>",
              b ->
                  b.on(
                      "endCapture",
                      _ -> {
                        throw new DriverException(CAPTURE_INVALIDATED, "cuStreamEndCapture", "");
                      })),
          new Defect(
              "15.8",
              "does not reset a loop's condition",
              "<10>",
              b -> {
                Set<Object> launched = new HashSet<>();
                b.on("launchGraph", call -> launched.add(call.argument(2)) ? call.proceed() : null);
              }));

  private GraphDefects() {}

  private static Graphs graphs(BrokenBackend backend) {
    return backend.real.feature(Graphs.class).orElseThrow();
  }

  private static void instantiatesLate(BrokenBackend backend) {
    backend
        .ignores("destroyExecutable")
        .on("instantiate", call -> call.argument(1))
        .on(
            "launchGraph",
            call ->
                call.with(2, graphs(backend).instantiate(call.number(0), call.number(2)))
                    .proceed());
  }
}
