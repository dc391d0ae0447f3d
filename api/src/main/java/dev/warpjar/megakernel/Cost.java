package dev.warpjar.megakernel;

/**
 * What a candidate costs before any run has been seen, in microseconds. The constants are an
 * H100's, with a three-point stencil as each phase. {@link Experience} corrects them.
 *
 * @param setUp paid once a run
 * @param overhead a round's barriers, launches and waits
 * @param work a round's phases
 */
record Cost(double setUp, double overhead, double work) {
  private static final double SET_UP = 20;
  private static final double GRAPH_SET_UP = 60;
  private static final double GRAPH_SET_UP_PER_NODE = 6;

  private static final double BLOCK_BARRIER = 0.3;
  private static final double GRID_BARRIER = 1.0;
  private static final double GRID_BARRIER_PER_SHARING_BLOCK = 0.4;
  private static final double DECISION = 0.7;
  private static final double NODE = 0.9;
  private static final double NODE_PER_BLOCK = 0.0006;
  private static final double WHILE_NODE = 3.0;
  private static final double LAUNCH = 3.7;
  private static final double HOST_CHECK = 9;

  // One item for every thread: a memory latency, which grows as the card fills. A lone block finds
  // its own results in its L1 cache.
  private static final double PASS = 0.24;
  private static final double PASS_OF_LONE_BLOCK = 0.15;
  private static final double CROWDING = 0.6;

  static Cost of(
      Candidate candidate, PhaseGraph graph, int layers, Capacity capacity, Iteration iteration) {
    int blocks = candidate.blocks();
    int phases = graph.phases.size();
    double work = phases * phase(blocks, capacity, iteration);
    return switch (candidate.strategy()) {
      case FUSED -> {
        double sharing = Math.max(0, (double) blocks / capacity.multiprocessors() - 1);
        double barrier =
            blocks == 1 ? BLOCK_BARRIER : GRID_BARRIER + sharing * GRID_BARRIER_PER_SHARING_BLOCK;
        boolean decides = graph.stop == PhaseGraph.Stop.FUNCTION;
        yield new Cost(SET_UP, layers * barrier + (decides ? DECISION : 0), work);
      }
      case GRAPH -> {
        double nodes = phases * (NODE + blocks * NODE_PER_BLOCK);
        int unrolled = graph.hasCondition() ? 1 : roundsPerGraph(iteration.roundLimit, phases);
        yield new Cost(
            SET_UP + GRAPH_SET_UP + (unrolled * phases + 2) * GRAPH_SET_UP_PER_NODE,
            nodes + (graph.hasCondition() ? 2 * NODE + WHILE_NODE : LAUNCH / unrolled),
            work);
      }
      case HOST_LOOP ->
          new Cost(
              SET_UP,
              graph.hasCondition()
                  ? (phases + 1) * LAUNCH + HOST_CHECK
                  // The host launches while the device works.
                  : Math.max(phases * LAUNCH - work, phases * LAUNCH / 2),
              work);
    };
  }

  private static double phase(int blocks, Capacity capacity, Iteration iteration) {
    double threads = (double) blocks * capacity.threads();
    double room =
        (double) capacity.multiprocessors() * capacity.caps().maxThreadsPerMultiprocessor();
    double passes = Math.max(1, iteration.items * iteration.density / Math.min(threads, room));
    double fullness = Math.min(1, threads / room);
    return passes
        * (blocks == 1 ? PASS_OF_LONE_BLOCK : PASS * (1 + CROWDING * fullness * fullness));
  }

  /** Balances a node's recording, paid once, against a graph's launch, paid for each replay. */
  static int roundsPerGraph(int rounds, int phases) {
    double balanced = Math.sqrt(rounds * LAUNCH / (phases * GRAPH_SET_UP_PER_NODE));
    return Math.clamp((long) balanced, 1, 64);
  }

  double round() {
    return overhead + work;
  }
}
