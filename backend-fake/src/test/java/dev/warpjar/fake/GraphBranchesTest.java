package dev.warpjar.fake;

import static dev.warpjar.fake.DriverFixture.INCREMENT;
import static dev.warpjar.fake.DriverFixture.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import dev.warpjar.fake.Finding.Kind;
import dev.warpjar.spi.GraphBranches;
import dev.warpjar.spi.GraphLoops;
import dev.warpjar.spi.Graphs;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class GraphBranchesTest {
  private static final int ILLEGAL_STATE = 401;
  private static final int CAPTURE_MERGE = 902;
  private static final int CAPTURE_UNMATCHED = 903;
  private static final int CAPTURE_UNJOINED = 904;

  private final DriverFixture gpu = new DriverFixture();
  private final long context = gpu.context;
  private final Graphs graphs = gpu.feature(Graphs.class);
  private final GraphBranches branches = gpu.feature(GraphBranches.class);
  private final long origin = gpu.newStream();
  private final long increment = gpu.kernel(INCREMENT);
  private final long data = gpu.allocate(12);

  @BeforeEach
  void clearData() {
    gpu.fillInts(gpu.stream, data, 0, 3);
  }

  private long fork(long stream) {
    long branch = gpu.newStream();
    branches.fork(context, stream, branch);
    return branch;
  }

  private long record(Runnable work) {
    graphs.beginCapture(context, origin);
    work.run();
    return graphs.endCapture(context, origin);
  }

  private int[] replay(long executable) {
    graphs.launchGraph(context, gpu.stream, executable);
    return gpu.ints(data, 3);
  }

  /** Adds 3 to each int: before the forks, in a branch of its own, and after the joins. */
  private void nestedForks() {
    gpu.launch(origin, increment, 3, data);
    long outer = fork(origin);
    long inner = fork(outer);
    gpu.launch(origin, increment, 1, data);
    gpu.launch(outer, increment, 1, data + 4);
    gpu.launch(inner, increment, 1, data + 8);
    branches.join(context, outer, inner);
    branches.join(context, origin, outer);
    gpu.launch(origin, increment, 3, data);
    gpu.driver.destroyStream(context, inner);
  }

  private void fillSideBySide(int value, long inBranch) {
    long branch = fork(origin);
    gpu.fillInts(origin, data, value, 1);
    gpu.fillInts(branch, inBranch, value, 1);
    branches.join(context, origin, branch);
  }

  @Test
  void nestedBranchesRunBetweenTheirForksAndJoinsOnAnyStream() {
    long executable = graphs.instantiate(context, record(this::nestedForks));

    assertThat(gpu.ints(data, 3)).containsOnly(0);
    assertThat(replay(executable)).containsOnly(3);
    graphs.launchGraph(context, gpu.newStream(), executable);
    assertThat(replay(executable)).containsOnly(9);
    assertThat(gpu.fake.findings()).isEmpty();
  }

  @Test
  void branchesThatWriteTheSameBytesAreFound() {
    replay(graphs.instantiate(context, record(() -> fillSideBySide(1, data))));

    assertThat(gpu.findingKinds()).containsExactly(Kind.MISSING_WAIT);
    assertThat(gpu.firstFinding()).contains("a fill writes in another branch of the graph");
  }

  @Test
  void aBranchMayWaitForAFlagThatAnotherSets() {
    long await =
        gpu.kernel(
            "again: ld.volatile.global.u32 value, [address]; setp.eq.u32 p, value, 0; @p bra again;");
    long graph =
        record(
            () -> {
              long branch = fork(origin);
              gpu.launch(origin, await, 1, data);
              gpu.fillInts(branch, data, 4, 1);
              branches.join(context, origin, branch);
            });

    assertThat(replay(graphs.instantiate(context, graph))).containsExactly(4, 0, 0);
    assertThat(gpu.fake.findings()).isEmpty();
  }

  @Test
  void anUpdateNeedsTheSameBranches() {
    long executable = graphs.instantiate(context, record(() -> fillSideBySide(1, data + 4)));
    long serial =
        record(
            () -> {
              for (int i = 0; i < 4; i++) {
                gpu.fillInts(origin, data, 3, 3);
              }
            });

    assertThat(graphs.tryUpdate(context, executable, serial)).isFalse();
    graphs.launchGraph(context, gpu.stream, executable);
    assertThat(graphs.tryUpdate(context, executable, record(() -> fillSideBySide(2, data + 8))))
        .isTrue();
    assertThat(replay(executable)).containsExactly(2, 1, 2);
  }

  @Test
  void aLoopsBodyMayBranch() {
    GraphLoops loops = gpu.feature(GraphLoops.class);
    GraphLoops.Loop loop = loops.beginLoopCapture(context, origin);
    String goOnBelowTen =
        """
        .param .b64 handle; .param .b32 goesOn;
        ld.global.u32 value, [address];
        setp.lt.u32 p, value, 10;
        selp.u32 value, 1, 0, p;
        st.param.b64 [handle], %d;
        st.param.b32 [goesOn], value;
        call cudaGraphSetConditional, (handle, goesOn);
        """
            .formatted(loop.condition());
    long module =
        gpu.module(
            ".extern .func cudaGraphSetConditional(.param .b64 a, .param .b32 b);", goOnBelowTen);
    nestedForks();
    gpu.launch(origin, gpu.driver.function(context, module, "k"), 1, data);
    loops.endLoopCapture(context, origin);

    assertThat(replay(graphs.instantiate(context, loop.graph()))).containsOnly(12);
    assertThat(gpu.fake.findings()).isEmpty();
  }

  @Test
  void unjoinedWorkFailsTheCaptureAndEndsIt() {
    graphs.beginCapture(context, origin);
    long outer = fork(origin);
    long inner = fork(outer);
    gpu.fillInts(inner, data, 1, 3);
    branches.join(context, origin, outer);
    branches.join(context, outer, inner);

    assertRefused(CAPTURE_UNMATCHED, () -> graphs.endCapture(context, outer));
    assertRefused(CAPTURE_UNJOINED, () -> graphs.endCapture(context, origin));
    gpu.order(gpu.stream, inner);
    gpu.fillInts(inner, data, 2, 1);
    gpu.order(inner, gpu.stream);
    assertThat(replay(graphs.instantiate(context, record(() -> {})))).containsExactly(2, 0, 0);
  }

  @Test
  void refusesStreamsOutsideTheCapture() {
    long other = gpu.newStream();
    assertRefused(ILLEGAL_STATE, () -> branches.fork(context, origin, other));
    graphs.beginCapture(context, origin);
    assertRefused(ILLEGAL_STATE, () -> branches.join(context, origin, other));
    graphs.beginCapture(context, other);
    assertRefused(CAPTURE_MERGE, () -> branches.fork(context, origin, other));
  }
}
