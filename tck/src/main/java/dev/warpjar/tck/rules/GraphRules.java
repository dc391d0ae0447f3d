package dev.warpjar.tck.rules;

import static dev.warpjar.tck.bench.DriverBench.ONE_THREAD;
import static dev.warpjar.tck.rules.Checks.onThread;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.warpjar.DeviceArray;
import dev.warpjar.DeviceGraph;
import dev.warpjar.DeviceStream;
import dev.warpjar.Kernel;
import dev.warpjar.KernelModule;
import dev.warpjar.Launch;
import dev.warpjar.MemoryPool;
import dev.warpjar.model.DeviceFeature;
import dev.warpjar.model.DriverCodes;
import dev.warpjar.model.DriverException;
import dev.warpjar.spi.GraphBranches;
import dev.warpjar.spi.GraphLoops;
import dev.warpjar.spi.GraphTiming;
import dev.warpjar.tck.bench.ApiBench;
import dev.warpjar.tck.bench.DriverBench;
import dev.warpjar.tck.bench.Gate;
import dev.warpjar.tck.bench.Kernels;
import dev.warpjar.tck.bench.RawGraphs;
import dev.warpjar.tck.bench.RawKernel;
import dev.warpjar.tck.kernels.Loops;
import dev.warpjar.tck.kernels.Probes;
import java.lang.foreign.MemorySegment;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Section 15: recording work, and replaying it. */
public final class GraphRules {
  private GraphRules() {}

  @Rule(
      id = "15.1",
      title = "Captured work runs at each replay, and not before",
      calls = "beginCapture endCapture instantiate launchGraph")
  public static void replay(DriverBench bench) {
    RawGraphs capturer = RawGraphs.of(bench);
    long values = bench.ints(0, 0, 0);
    MemorySegment pinned = bench.pinned(Integer.BYTES);
    long graph =
        capturer.capture(
            () -> {
              bench.append(bench.stream, values, 1);
              bench.driver.fill(bench.context, bench.stream, values + 4, 7, 4, 1);
              bench.driver.copyOnDevice(bench.context, bench.stream, values + 8, values, 4);
              bench.append(bench.stream, values, 2);
              bench.driver.copyToHost(bench.context, bench.stream, values, pinned, 0, 4);
            });
    long executable = capturer.instantiate(graph);
    assertArrayEquals(new int[3], bench.readInts(values, 3), "what capturing wrote");
    capturer.launch(bench.stream, executable);
    capturer.launch(bench.stream, executable);
    assertArrayEquals(new int[] {1212, 7, 121}, bench.readInts(values, 3));
    assertEquals(1212, pinned.get(JAVA_INT, 0));
  }

  @Rule(
      id = "15.2",
      title = "A capture belongs to its stream, not to a thread",
      calls = "beginCapture endCapture")
  public static void relaxed(DriverBench bench) {
    RawGraphs capturer = RawGraphs.of(bench);
    long value = bench.ints(4);
    AtomicLong graph = new AtomicLong();
    capturer.graphs().beginCapture(bench.context, bench.stream);
    long _ = bench.allocate(4); // Any other mode forbids this to the capturing thread.
    onThread(Thread.ofPlatform(), () -> bench.append(bench.stream, value, 2));
    onThread(Thread.ofPlatform(), () -> graph.set(capturer.end()));
    capturer.launch(bench.stream, capturer.instantiate(graph.get()));
    assertEquals(42, bench.readInt(value));
  }

  @Rule(id = "15.3", title = "An executable outlives its graph", calls = "destroyGraph launchGraph")
  public static void outliving(DriverBench bench) {
    RawGraphs capturer = RawGraphs.of(bench);
    long value = bench.ints(4);
    capturer.graphs().beginCapture(bench.context, bench.stream);
    bench.append(bench.stream, value, 2);
    long graph = capturer.graphs().endCapture(bench.context, bench.stream);
    long executable = capturer.instantiate(graph);
    capturer.graphs().destroyGraph(bench.context, graph);
    capturer.launch(bench.stream, executable);
    assertEquals(42, bench.readInt(value));
  }

  @Rule(
      id = "15.4",
      title = "A replay waits for its stream, and for the executable's earlier replays",
      calls = "launchGraph")
  public static void replayOrder(DriverBench bench) {
    RawGraphs capturer = RawGraphs.of(bench);
    long value = bench.ints(0);
    long executable = capturer.instantiate(capturer.appending(value, 2));
    long held = bench.newStream();
    Gate gate = bench.hold(held);
    bench.append(held, value, 1);
    capturer.launch(held, executable);
    capturer.launch(bench.stream, executable);
    bench.append(bench.stream, value, 3);
    gate.letOthersRun();
    assertFalse(bench.isDone(bench.stream), "the second replay overtook the first");
    gate.open();
    assertEquals(1223, bench.readInt(value));
  }

  @Rule(id = "15.5", title = "An update changes only later replays", calls = "tryUpdate")
  public static void update(DriverBench bench) {
    RawGraphs capturer = RawGraphs.of(bench);
    long value = bench.ints(0);
    long executable = capturer.instantiate(capturer.appending(value, 1));
    long changed = capturer.appending(value, 2);
    Gate gate = bench.hold(bench.stream);
    capturer.launch(bench.stream, executable);
    assumeTrue(
        capturer.graphs().tryUpdate(bench.context, executable, changed),
        "the driver does not update executables");
    capturer.launch(bench.stream, executable);
    gate.open();
    assertEquals(12, bench.readInt(value));
  }

  @Rule(id = "15.6", title = "An update that is declined changes nothing", calls = "tryUpdate")
  public static void declinedUpdate(DriverBench bench) {
    RawGraphs capturer = RawGraphs.of(bench);
    long value = bench.ints(0);
    long executable = capturer.instantiate(capturer.appending(value, 1));
    boolean updated =
        capturer.graphs().tryUpdate(bench.context, executable, capturer.appending(value, 2, 3));
    capturer.launch(bench.stream, executable);
    assertEquals(updated ? 23 : 1, bench.readInt(value));
  }

  @Rule(
      id = "15.7",
      title = "Ending a capture makes the stream usable, even after a refusal",
      calls = "endCapture")
  public static void failedCapture(DriverBench bench) {
    RawGraphs capturer = RawGraphs.of(bench);
    long value = bench.ints(4);
    capturer.graphs().beginCapture(bench.context, bench.stream);
    bench.append(bench.stream, value, 9);
    assertThrows(
        DriverException.class,
        () -> bench.probe("append").launch(bench.stream, Launch.of(1, 1 << 20), 1, value, 9));
    try {
      long _ = capturer.end();
    } catch (DriverException spoilt) {
      assertFalse(DriverCodes.isFatal(spoilt.code()));
    }
    bench.append(bench.stream, value, 2);
    assertEquals(42, bench.readInt(value));
  }

  @Rule(
      id = "15.8",
      title = "A loop repeats until a kernel stops it, at each replay",
      calls = "beginLoopCapture endLoopCapture")
  public static void loop(DriverBench bench) {
    RawGraphs capturer = RawGraphs.of(bench);
    var _ = bench.feature(GraphLoops.class);
    RawKernel countRound = bench.load(Loops.AREA).kernel("countRound");
    long rounds = bench.ints(0);
    long executable =
        capturer.instantiate(
            capturer.captureLoop(
                condition -> countRound.launch(bench.stream, ONE_THREAD, condition, rounds)));
    for (int expected : new int[] {5, 10}) {
      capturer.launch(bench.stream, executable);
      assertEquals(expected, bench.readInt(rounds));
    }
  }

  @Rule(id = "15.9", title = "Ordinary calls are recorded, replayed and updated")
  public static void recording(ApiBench bench) {
    DeviceStream stream = recordingStream(bench);
    DeviceArray.OfInt value = bench.ints(0);
    DeviceGraph graph = stream.recordGraph(() -> bench.append(stream, value, 1));
    assertArrayEquals(new int[] {0}, value.toArray());
    Gate gate = bench.hold(stream);
    graph.launch();
    graph.update(() -> bench.append(stream, value, 2));
    graph.launch();
    graph.update(() -> IntStream.of(3, 4).forEach(digit -> bench.append(stream, value, digit)));
    graph.launch();
    bench.openWhenAwaited(gate);
    assertArrayEquals(new int[] {1234}, value.toArray());
  }

  @Rule(id = "15.10", title = "A failed recording leaves the stream and the graph as they were")
  public static void failedRecording(ApiBench bench) {
    DeviceStream stream = recordingStream(bench);
    DeviceArray.OfInt value = bench.ints(0);
    DeviceGraph graph = stream.recordGraph(() -> bench.append(stream, value, 2));
    for (Runnable mistake :
        List.<Runnable>of(
            stream::synchronize,
            value::toArray,
            () -> bench.probe("append").launch(Launch.of(1, 2048).on(stream), 1, value, 9))) {
      Runnable calls =
          () -> {
            bench.append(stream, value, 9);
            mistake.run();
          };
      assertThrows(RuntimeException.class, () -> stream.recordGraph(calls));
      assertThrows(RuntimeException.class, () -> graph.update(calls));
    }
    bench.append(stream, value, 4);
    graph.launch();
    assertArrayEquals(new int[] {42}, value.toArray());
  }

  @Rule(id = "15.11", title = "A graph keeps what it uses until it is closed and has run")
  public static void keeping(ApiBench bench) {
    DeviceStream stream = recordingStream(bench);
    DeviceArray.OfInt result = bench.ints(0);
    MemoryPool pool = bench.device().newPool(100);
    DeviceGraph graph;
    try (KernelModule module = bench.device().loadPtx(Kernels.answering(42));
        DeviceArray.OfInt scratch = pool.allocateInts(1)) {
      graph =
          stream.recordGraph(
              () -> {
                module.kernel("answer").launch(ONE_THREAD.on(stream), scratch);
                scratch.copyTo(result, stream);
              });
    }
    bench.device().synchronize();
    assertEquals(Integer.BYTES, pool.usedBytes());
    Gate gate = bench.hold(stream);
    graph.launch();
    graph.close();
    assertEquals(0, bench.spy.calls("unloadModule", "destroyExecutable"));
    gate.open();
    assertArrayEquals(new int[] {42}, result.toArray());
    bench.device().synchronize();
    assertEquals(0, pool.usedBytes());
    assertEquals(2, bench.spy.calls("unloadModule", "destroyExecutable"));
  }

  @Rule(id = "15.12", title = "Launches of one graph never overlap, across updates and streams")
  public static void updatedOrder(ApiBench bench) {
    DeviceStream first = recordingStream(bench);
    DeviceStream second = bench.device().newStream();
    for (int[] digits : new int[][] {{2}, {2, 3}}) {
      DeviceArray.OfInt value = bench.ints(0);
      DeviceGraph graph = first.recordGraph(() -> bench.append(first, value, 1));
      Gate gate = bench.hold(first);
      graph.launch();
      graph.update(() -> IntStream.of(digits).forEach(digit -> bench.append(first, value, digit)));
      graph.launch(second);
      gate.letOthersRun();
      assertFalse(second.isIdle(), "the updated graph overtook its earlier launch");
      gate.open();
      assertArrayEquals(new int[] {digits.length == 1 ? 12 : 123}, value.toArray());
    }
  }

  @Rule(id = "15.13", title = "A recording refuses a blocking copy of memory that it uses")
  public static void blockingCopy(ApiBench bench) {
    DeviceStream stream = recordingStream(bench);
    DeviceArray.OfInt value = bench.ints(0);
    DeviceArray.OfInt total = bench.device().load(Probes.AREA).variable("total").asInts();
    Kernel step = bench.probe("step");
    for (Runnable calls :
        List.<Runnable>of(
            () -> {
              value.copyFrom(new int[] {5});
              bench.append(stream, value, 1);
            },
            () -> {
              total.copyFrom(new int[] {5});
              step.launch(ONE_THREAD.on(stream));
            })) {
      assertThrows(IllegalStateException.class, () -> stream.recordGraph(calls));
    }
  }

  @Rule(id = "15.14", title = "Branches follow the work before them, and precede the work after")
  public static void branches(ApiBench bench) {
    DeviceStream stream = recordingStream(bench);
    DeviceArray.OfInt values = bench.ints(0, 0, 0);
    Runnable inner =
        () -> {
          bench.append(stream, values.slice(1, 2), 3);
          stream.branch(
              () -> bench.append(stream, values.slice(1, 1), 4),
              () -> bench.append(stream, values.slice(2, 1), 5));
        };
    Runnable calls =
        () -> {
          for (int digit : new int[] {1, 6}) {
            bench.append(stream, values, digit);
            stream.branch(() -> bench.append(stream, values.slice(0, 1), 2), inner);
          }
          bench.append(stream, values, 7);
        };
    for (Runnable way : List.<Runnable>of(calls, () -> stream.recordGraph(calls).launch())) {
      values.fill(0, stream);
      way.run();
      assertArrayEquals(new int[] {12627, 1346347, 1356357}, values.toArray());
    }
  }

  @Rule(
      id = "15.15",
      title = "A branch runs between its fork and its join",
      calls = "fork join endCapture")
  public static void fork(DriverBench bench) {
    RawGraphs capturer = RawGraphs.of(bench);
    GraphBranches branches = bench.feature(GraphBranches.class);
    long values = bench.ints(0, 0);
    long branch = bench.newStream();
    long twig = bench.newStream();
    long stream = bench.stream;
    long graph =
        capturer.capture(
            () -> {
              bench.append(stream, values, 1);
              for (int round = 0; round < 2; round++) {
                branches.fork(bench.context, stream, branch);
                bench.append(stream, values + 4, 9);
                bench.append(branch, values, 2);
                branches.fork(bench.context, branch, twig);
                bench.append(twig, values, 3);
                branches.join(bench.context, branch, twig);
                branches.join(bench.context, stream, branch);
                bench.append(stream, values, 4);
              }
            });
    assertArrayEquals(new int[2], bench.readInts(values, 2), "what capturing wrote");
    capturer.launch(stream, capturer.instantiate(graph));
    assertArrayEquals(new int[] {1_234_234, 99}, bench.readInts(values, 2), "what a replay wrote");

    capturer.graphs().beginCapture(bench.context, stream);
    branches.fork(bench.context, stream, branch);
    bench.append(branch, values, 5);
    assertFalse(
        DriverCodes.isFatal(
            assertThrows(
                    DriverException.class, capturer::end, "a capture whose branch was not joined")
                .code()));
  }

  private static DeviceStream recordingStream(ApiBench bench) {
    assumeTrue(bench.device().caps().supports(DeviceFeature.GRAPHS), "the driver has no Graphs");
    Kernel _ = bench.probe("append");
    return bench.device().newStream();
  }

  @Rule(
      id = "15.16",
      title = "A timed copy does its graph's work, with events around each node",
      calls = "withEvents")
  public static void timed(DriverBench bench) {
    RawGraphs capturer = RawGraphs.of(bench);
    GraphTiming timing = bench.feature(GraphTiming.class);
    long values = bench.ints(0, 0);
    long graph =
        capturer.capture(
            () -> {
              bench.driver.fill(bench.context, bench.stream, values, 4, 4, 1);
              bench.append(bench.stream, values, 2);
              bench.driver.copyOnDevice(bench.context, bench.stream, values + 4, values, 4);
            });

    GraphTiming.Timed timed = timing.withEvents(bench.context, graph);

    for (GraphTiming.Node node : timed.nodes()) {
      bench.atEnd(() -> bench.driver.destroyEvent(bench.context, node.start()));
      bench.atEnd(() -> bench.driver.destroyEvent(bench.context, node.end()));
    }
    bench.atEnd(() -> capturer.graphs().destroyGraph(bench.context, timed.graph()));
    assertNotEquals(graph, timed.graph(), "the copy's handle");
    List<GraphTiming.Node> nodes =
        timed.nodes().stream().sorted(Comparator.comparing(GraphTiming.Node::kind)).toList();
    assertEquals(
        List.of("KERNEL append", "COPY ", "FILL "),
        nodes.stream().map(it -> it.kind() + " " + it.name()).toList(),
        "the nodes");
    capturer.launch(bench.stream, capturer.instantiate(timed.graph()));
    assertArrayEquals(new int[] {42, 42}, bench.readInts(values, 2));
    long[] inOrder =
        Stream.of(nodes.get(2), nodes.get(0), nodes.get(1))
            .flatMapToLong(it -> LongStream.of(it.start(), it.end()))
            .toArray();
    for (int i = 1; i < inOrder.length; i++) {
      assertTrue(
          bench.driver.elapsedMillis(bench.context, inOrder[i - 1], inOrder[i]) >= 0,
          "the events' order");
    }
  }
}
