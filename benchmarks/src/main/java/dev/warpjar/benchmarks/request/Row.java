package dev.warpjar.benchmarks.request;

import dev.warpjar.benchmarks.Race;
import dev.warpjar.benchmarks.Target;
import dev.warpjar.benchmarks.Unit;
import java.time.Duration;
import java.util.List;

/**
 * One row of the table: a load at one size, who else races, and what Warpjar aims for.
 *
 * @param requests in one turn; a multiple of ten times the callers, for the lead-in of a tenth
 */
record Row(
    String title, Load load, int bytes, int requests, List<String> rivals, List<Target> targets) {
  static final String WARPJAR = "Warpjar";
  static final String NAIVE = "naive C++";
  static final String CAREFUL = "careful C++";
  static final String MAPPED = "mapped C++";
  static final String JCUDA = "JCuda";
  static final String JCUDA_KEEPING = "JCuda, kept arrays";
  static final String JAVACPP = "JavaCPP";
  static final String JAVACPP_KEEPING = "JavaCPP, kept arrays";
  static final String CUPY = "CuPy";
  static final String TORCH = "torch";

  static final List<String> COLUMNS =
      List.of(
          NAIVE,
          CAREFUL,
          MAPPED,
          WARPJAR,
          JCUDA,
          JCUDA_KEEPING,
          JAVACPP,
          JAVACPP_KEEPING,
          CUPY,
          TORCH);

  static final int SMALL = 4 << 10;

  static final List<Row> ALL =
      List.of(
          alone(SMALL, 100, 1),
          alone(256 << 10, 30, 1),
          alone(2 << 20, 10, 1.2),
          together("16 threads with a stream each", Load.STREAM_EACH, 9600, 0.8, CAREFUL),
          together("16 threads on pinned arrays", Load.PINNED, 19_200, 0.9, MAPPED),
          together("16 threads that name no stream", Load.DEFAULT_STREAM, 4800, 0.8, CAREFUL),
          together(
              "1,000 virtual threads share 16 streams", Load.VIRTUAL_SHARING, 20_000, 0.7, CAREFUL),
          together(
              "1,000 virtual threads queue for 16 streams",
              Load.VIRTUAL_QUEUEING,
              20_000,
              0.7,
              CAREFUL));

  private static Row alone(int bytes, int requests, double timesNaive) {
    return new Row(
        "request, " + Unit.size(bytes),
        Load.ONE_CALLER,
        bytes,
        requests,
        List.of(NAIVE, CAREFUL, JCUDA, JCUDA_KEEPING, JAVACPP, JAVACPP_KEEPING, CUPY, TORCH),
        List.of(
            Target.timeAtMost(timesNaive, NAIVE),
            Target.timeAtMost(1, JCUDA, JAVACPP, CUPY, TORCH)));
  }

  private static Row together(String title, Load load, int requests, double share, String floor) {
    return new Row(
        title, load, SMALL, requests, List.of(floor), List.of(Target.rateAtLeast(share, floor)));
  }

  int elements() {
    return bytes / Float.BYTES;
  }

  Race race() {
    Unit unit = load == Load.ONE_CALLER ? Unit.MICROSECONDS : Unit.THOUSANDS_PER_SECOND;
    return new Race(title, unit, requests);
  }

  Duration duration() {
    return Duration.ofSeconds(load.isVirtual() ? 4 : 3);
  }
}
