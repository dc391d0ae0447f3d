package dev.warpjar.junit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.fail;
import static org.junit.platform.engine.discovery.DiscoverySelectors.selectMethod;

import dev.warpjar.Device;
import dev.warpjar.DeviceArray;
import dev.warpjar.Kernel;
import dev.warpjar.KernelModule;
import dev.warpjar.Launch;
import dev.warpjar.area.AreaPtx;
import dev.warpjar.area.KernelArea;
import dev.warpjar.model.Dim3;
import dev.warpjar.ptx.KernelSignature;
import dev.warpjar.ptx.PtxSummary;
import dev.warpjar.ptx.PtxTier;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInfo;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.testkit.engine.EngineTestKit;
import org.junit.platform.testkit.engine.Events;

/**
 * Runs the tests of {@link Samples} in an engine of their own, and looks at what became of them.
 */
class KernelTestTest {
  private static Events run(String sample) {
    return run(Samples.class, sample);
  }

  private static Events run(Class<?> samples, String sample) {
    Samples.SEEN.clear();
    return EngineTestKit.engine("junit-jupiter")
        .selectors(
            selectMethod(
                samples,
                Stream.of(samples.getDeclaredMethods())
                    .filter(method -> method.getName().equals(sample))
                    .findAny()
                    .orElseThrow()))
        .execute()
        .allEvents();
  }

  private static List<String> failures(Events events) {
    return events
        .failed()
        .map(event -> event.getRequiredPayload(TestExecutionResult.class).getThrowable())
        .map(
            thrown ->
                Stream.concat(thrown.stream(), Stream.of(thrown.orElseThrow().getSuppressed()))
                    .toList()
                    .toString())
        .toList();
  }

  private static List<String> skipReasons(Events events) {
    return events.skipped().map(event -> event.getRequiredPayload(String.class)).toList();
  }

  @Test
  void runsOnEachEmbeddedTierThatTheDeviceRuns() {
    Events events = run("oneArea");
    assertThat(failures(events)).isEmpty();
    assertThat(Samples.SEEN).containsExactly(90, 80, 75);
    assertThat(events.started().map(event -> event.getTestDescriptor().getDisplayName()))
        .endsWith("fake, best tier", "fake, up to sm_80", "fake, up to sm_75");
  }

  @Test
  void stepsThroughTheTiersOfAllAreasUntilOneHasNoMore() {
    assertThat(failures(run("twoAreas"))).isEmpty();
    assertThat(Samples.SEEN).containsExactly(90, 86, 80, 86, 80, 80);
  }

  @Test
  void aLeakFailsWithThePlaceThatMadeIt() {
    assertThat(failures(run("leaks")))
        .singleElement()
        .asString()
        .contains("never closed: array of 3 ints", "Samples.leaks");
  }

  @Test
  void aFindingOfTheFakeFails() {
    assertThat(failures(run("races"))).singleElement().asString().containsIgnoringCase("race");
  }

  @Test
  void setUpAndTearDownShareTheTestsDevice() {
    assertThat(failures(run(WithFixture.class, "usesIt"))).isEmpty();
    assertThat(Samples.SEEN).containsExactly(7);
  }

  @Test
  void aFaultThatTheTestNeverWaitedForFails() {
    assertThat(failures(run("faults")))
        .singleElement()
        .asString()
        .contains("ILLEGAL_ADDRESS")
        .containsOnlyOnce("out of bounds");
  }

  @Test
  void aTestMayLeaveItsThreadInterrupted() {
    assertThat(failures(run("endsInterrupted"))).isEmpty();
  }

  @Test
  void aFailureIsNotBlamedOnWhatItLeftOpen() {
    assertThat(failures(run("fails")))
        .singleElement()
        .asString()
        .contains("wrong")
        .doesNotContain("closed");
  }

  @Test
  void aTestMayCloseItsDevice() {
    Events events = run("closesTheDevice");
    assertThat(failures(events)).isEmpty();
    assertThat(Samples.SEEN).containsExactly(1);
  }

  @Test
  void requiresGpuSkipsWithTheReason() {
    assertThat(skipReasons(run("needsGpu"))).singleElement().asString().contains("only [fake]");
  }

  @Test
  void aMisspeltBackendFails() {
    assertThat(failures(run("misspelt"))).singleElement().asString().contains("'fkae'", "[fake]");
  }

  private static List<String> runNames(Events events) {
    return events
        .dynamicallyRegistered()
        .map(event -> event.getTestDescriptor().getDisplayName())
        .toList();
  }

  @Test
  void eachSetOfArgumentsRunsOnEachTier() {
    Events events = run("sweeps");
    assertThat(failures(events)).isEmpty();
    assertThat(Samples.SEEN).containsExactly(31, 80, 31, 75, 33, 80, 33, 75);
    assertThat(runNames(events))
        .startsWith("[31] fake, best tier", "[31] fake, up to sm_75", "[33] fake, best tier");
  }

  @Test
  void textBecomesTheParametersTypesAndOtherResolversStillServe() {
    assertThat(failures(run("converts"))).isEmpty();
    assertThat(Samples.SEEN).containsExactly(3 + 10, 4 + 20);
  }

  @Test
  void theFakeRunsAsEachProfileWithEachSeed() {
    Events events = run("imitates");
    assertThat(Samples.SEEN).containsExactly(75, 75, 86, 86);
    assertThat(runNames(events))
        .containsExactly(
            "fake T4, seed 1, best tier",
            "fake T4, seed 2, best tier",
            "fake sm_86, seed 1, best tier",
            "fake sm_86, seed 2, best tier");
  }

  @Test
  void aMisspeltProfileFails() {
    assertThat(failures(run("imitatesNothing"))).singleElement().asString().contains("'T5'", "T4");
  }

  @Test
  void onlyAStrictTestFailsOnUnwrittenElements() {
    assertThat(failures(run("downloadsNothing"))).isEmpty();
    assertThat(failures(run("downloadsNothingStrictly")))
        .singleElement()
        .asString()
        .contains("nothing has written element 0");
  }

  @ParameterizedTest
  @CsvSource({
    "needsAnInstruction, tcgen05",
    "needsAnInstructionUnawaited, tcgen05",
    "needsAFeature, CLUSTER_LAUNCH"
  })
  void aTierThatNeedsWhatTheFakeLacksIsSkippedAndTheNextRuns(String sample, String reason) {
    Events events = run(sample);
    assertThat(failures(events)).isEmpty();
    assertThat(
            events
                .aborted()
                .map(
                    event ->
                        event
                            .getRequiredPayload(TestExecutionResult.class)
                            .getThrowable()
                            .orElseThrow()
                            .getMessage()))
        .singleElement()
        .asString()
        .contains("best tier", reason);
    assertThat(Samples.SEEN).containsExactly(75);
  }

  @Test
  void aRaceBeforeWhatTheFakeLacksStillFails() {
    assertThat(failures(run("racesAndNeedsAnInstruction")))
        .singleElement()
        .asString()
        .contains("Data race");
  }

  /** Surefire leaves nested classes alone, so only the tests above run these. */
  static class Samples {
    static final List<Integer> SEEN = new ArrayList<>();

    /** An area whose kernel stores the number of its tier. */
    private record Tiers(String name, AreaPtx ptx, List<KernelSignature> kernels)
        implements KernelArea {
      static Tiers of(int... tiers) {
        Map<PtxTier, String> variants = new HashMap<>();
        IntStream.of(tiers)
            .forEach(
                tier -> variants.put(PtxTier.parse("sm_" + tier), storing(Integer.toString(tier))));
        return new Tiers(
            "tiers", AreaPtx.fixture(variants), PtxSummary.parse(storing("0")).kernels());
      }
    }

    private static String storing(String value) {
      return """
          .version 7.0
          .target sm_75
          .address_size 64
          .visible .entry store(.param .u64 out) {
            .reg .b64 %address;
            .reg .b32 %value;
            ld.param.u64 %address, [out];
            mov.u32 %value, VALUE;
            st.global.u32 [%address], %value;
            ret;
          }
          """
          .replace("VALUE", value);
    }

    private static void noteTier(Device gpu, KernelArea area) {
      try (KernelModule module = gpu.load(area);
          DeviceArray.OfInt out = gpu.allocateInts(1)) {
        module.kernel("store").launch(Launch.of(1, 1), out);
        SEEN.add(out.toArray()[0]);
      }
    }

    @KernelTest
    void oneArea(Device gpu) {
      noteTier(gpu, Tiers.of(75, 80, 90, 120));
    }

    @KernelTest
    void twoAreas(Device gpu) {
      noteTier(gpu, Tiers.of(75, 80, 90));
      noteTier(gpu, Tiers.of(80, 86));
    }

    @KernelTest
    void leaks(Device gpu) {
      var _ = gpu.allocateInts(3);
    }

    @KernelTest
    void races(Device gpu) {
      try (DeviceArray.OfInt out = gpu.allocateInts(1)) {
        gpu.loadPtx(storing("%tid.x")).kernel("store").launch(Launch.of(1, 64), out);
      }
    }

    @KernelTest
    void faults(Device gpu) {
      gpu.loadPtx(storing("1")).kernel("store").launch(Launch.of(1, 1), 256L);
    }

    @KernelTest
    void endsInterrupted(Device gpu) {
      Kernel store =
          gpu.loadPtx(storing("1").replace("st.global.u32 [%address], %value;", ""))
              .kernel("store");
      store.launch(Launch.of(20_000, 256), 0L); // Too much for one look at the stream.
      Thread.currentThread().interrupt();
    }

    @KernelTest
    void fails(Device gpu) {
      assertEquals(2, gpu.allocateInts(3).length(), "wrong");
    }

    @KernelTest
    void closesTheDevice(Device gpu) {
      try (gpu) {
        SEEN.add(gpu.upload(new int[] {1}).toArray()[0]);
      }
    }

    @KernelTest
    @RequiresGpu
    void needsGpu(Device gpu) {
      fail("ran on " + gpu);
    }

    @KernelTest
    @ValueSource(ints = {31, 33})
    void sweeps(Device gpu, int size) {
      SEEN.add(size);
      noteTier(gpu, Tiers.of(75, 80));
    }

    @KernelTest
    @CsvSource({"3, 10", "4, 20"})
    void converts(int size, Device gpu, long seed, TestInfo info) {
      SEEN.add(size + (int) seed);
    }

    @KernelTest(
        profiles = {"T4", "sm_86"},
        seeds = {1, 2})
    void imitates(Device gpu) {
      SEEN.add(gpu.caps().capability().major() * 10 + gpu.caps().capability().minor());
    }

    @KernelTest(profiles = "T5")
    void imitatesNothing(Device gpu) {
      fail("ran on " + gpu);
    }

    @KernelTest
    void downloadsNothing(Device gpu) {
      try (var fresh = gpu.allocateInts(1)) {
        SEEN.add(fresh.toArray()[0]);
      }
    }

    @KernelTest(strict = true)
    void downloadsNothingStrictly(Device gpu) {
      downloadsNothing(gpu);
    }

    private static Tiers withTensorMemory() {
      Map<PtxTier, String> variants =
          Map.of(
              PtxTier.parse("sm_75"),
              storing("75"),
              PtxTier.parse("sm_90"),
              storing("90").replace("ret;", "tcgen05.fence::before_thread_sync; ret;"));
      return new Tiers(
          "tiers", AreaPtx.fixture(variants), PtxSummary.parse(storing("0")).kernels());
    }

    @KernelTest
    void needsAnInstruction(Device gpu) {
      noteTier(gpu, withTensorMemory());
    }

    @KernelTest
    void needsAnInstructionUnawaited(Device gpu) {
      KernelModule module = gpu.load(withTensorMemory());
      if (module.request().tier().equals(PtxTier.parse("sm_90"))) {
        try (var out = gpu.allocateInts(1)) {
          module.kernel("store").launch(Launch.of(1, 1), out);
        }
      } else {
        noteTier(gpu, withTensorMemory());
      }
    }

    @KernelTest(profiles = "sm_80")
    void needsAFeature(Device gpu) {
      KernelModule module = gpu.load(Tiers.of(75, 80));
      if (module.request().tier().equals(PtxTier.parse("sm_80"))) {
        module.kernel("store").launch(Launch.of(2, 1).withCluster(Dim3.of(2)), 0L);
      }
      noteTier(gpu, Tiers.of(75, 80));
    }

    @KernelTest
    void racesAndNeedsAnInstruction(Device gpu) {
      try (DeviceArray.OfInt out = gpu.allocateInts(1)) {
        gpu.loadPtx(storing("%tid.x").replace("ret;", "tcgen05.fence::before_thread_sync; ret;"))
            .kernel("store")
            .launch(Launch.of(1, 64), out);
        gpu.synchronize();
      }
    }

    @KernelTest(backends = "fkae")
    void misspelt(Device gpu) {
      fail("ran on " + gpu);
    }
  }

  static class WithFixture {
    private DeviceArray.OfInt fixture;

    @BeforeEach
    void upload(Device gpu) {
      fixture = gpu.upload(new int[] {7});
    }

    @KernelTest
    void usesIt(Device gpu) {
      assertSame(gpu, fixture.device());
      Samples.SEEN.add(fixture.toArray()[0]);
    }

    @AfterEach
    void close() {
      fixture.close();
    }
  }
}
