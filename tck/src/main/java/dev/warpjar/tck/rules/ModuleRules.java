package dev.warpjar.tck.rules;

import static dev.warpjar.model.DriverCodes.INVALID_PTX;
import static dev.warpjar.model.DriverCodes.NOT_FOUND;
import static dev.warpjar.model.DriverCodes.NO_BINARY_FOR_GPU;
import static dev.warpjar.model.DriverCodes.UNSUPPORTED_PTX_VERSION;
import static dev.warpjar.tck.bench.DriverBench.ONE_THREAD;
import static dev.warpjar.tck.rules.Checks.assertMentions;
import static dev.warpjar.tck.rules.Checks.assertRefused;
import static dev.warpjar.tck.rules.Checks.assertRejected;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.warpjar.Device;
import dev.warpjar.DeviceArray;
import dev.warpjar.KernelModule;
import dev.warpjar.Launch;
import dev.warpjar.area.AreaPtx;
import dev.warpjar.area.EmbeddedPtx;
import dev.warpjar.area.KernelArea;
import dev.warpjar.area.ModuleRequest;
import dev.warpjar.model.DriverException;
import dev.warpjar.model.ModuleLoadException;
import dev.warpjar.model.WarpjarException;
import dev.warpjar.ptx.KernelSignature;
import dev.warpjar.ptx.PtxSummary;
import dev.warpjar.ptx.PtxSyntaxException;
import dev.warpjar.ptx.PtxTier;
import dev.warpjar.spi.Driver;
import dev.warpjar.tck.bench.ApiBench;
import dev.warpjar.tck.bench.DriverBench;
import dev.warpjar.tck.bench.Kernels;
import dev.warpjar.tck.bench.RawModule;
import dev.warpjar.tck.kernels.Probes;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Map;

/** Section 3: loading code, and refusing it. */
public final class ModuleRules {
  private static final List<KernelSignature> ANSWER =
      PtxSummary.parse(Kernels.answering(0)).kernels();

  private ModuleRules() {}

  @Rule(
      id = "3.1",
      title = "PTX loads, and each module runs its own code",
      calls = "loadModule function")
  public static void ptx(DriverBench bench) {
    RawModule first = bench.load(ANSWER, Kernels.image(Kernels.answering(1)));
    RawModule second = bench.load(ANSWER, Kernels.image(Kernels.answering(2)));
    long out = bench.ints(0, 0);
    first.kernel("answer").run(ONE_THREAD, out);
    second.kernel("answer").run(ONE_THREAD, out + Integer.BYTES);
    assertArrayEquals(new int[] {1, 2}, bench.readInts(out, 2));
  }

  @Rule(
      id = "3.2",
      title = "A driver that accepts cubins runs them",
      calls = "acceptsCubins loadModule")
  public static void cubin(DriverBench bench) {
    assumeTrue(bench.driver.acceptsCubins(), "the driver takes no cubins");
    KernelArea area = Probes.AREA;
    ModuleRequest<?> request = area.ptx().driverRequest(area, bench.capability()).orElseThrow();
    assumeTrue(
        request.cubin().isPresent(),
        "this kit has no cubin for capability %s: build it where ptxas is installed"
            .formatted(bench.capability()));
    long value = bench.ints(4);
    bench.load(area.kernels(), request.read()).kernel("append").run(ONE_THREAD, 1, value, 2);
    assertEquals(42, bench.readInt(value));
  }

  @Rule(id = "3.3", title = "Invalid PTX is refused with a log", calls = "loadModule")
  public static void invalidPtx(DriverBench bench) {
    DriverException refusal =
        assertRefused(() -> bench.load(ANSWER, Kernels.image(Kernels.invalid())), INVALID_PTX);
    assertMentions(refusal.detail(), "%undeclared");
  }

  @Rule(id = "3.4", title = "PTX from a later release is refused", calls = "loadModule")
  public static void laterIsa(DriverBench bench) {
    byte[] image = Kernels.image(Kernels.answering(1).replace(".version 7.0", ".version 99.0"));
    assertRefused(() -> bench.load(ANSWER, image), UNSUPPORTED_PTX_VERSION);
  }

  @Rule(id = "3.5", title = "PTX for another architecture is refused", calls = "loadModule")
  public static void otherTarget(DriverBench bench) {
    String target = bench.capability().major() == 9 ? "sm_100a" : "sm_90a";
    byte[] image =
        Kernels.image(Kernels.answering(1).replace("7.0", "8.7").replace("sm_75", target));
    assertRefused(
        () -> bench.load(ANSWER, image), INVALID_PTX, NO_BINARY_FOR_GPU, UNSUPPORTED_PTX_VERSION);
  }

  @Rule(
      id = "3.6",
      title = "An unknown kernel or variable is not found",
      calls = "function variable")
  public static void unknownNames(DriverBench bench) {
    RawModule module = bench.load(Probes.AREA);
    assertRefused(() -> bench.driver.function(bench.context, module.handle(), "appen"), NOT_FOUND);
    assertRefused(() -> module.variable("tota"), NOT_FOUND);
  }

  @Rule(
      id = "3.7",
      title = "A variable is device memory that starts with its initial value",
      calls = "variable")
  public static void variables(DriverBench bench) {
    RawModule module = bench.load(Probes.AREA);
    Driver.Variable total = module.variable("total");
    Driver.Variable steps = module.variable("steps");
    assertEquals(List.of(4L, 16L), List.of(total.bytes(), steps.bytes()), "their sizes");
    assertArrayEquals(new int[] {1, 2, 3, 4}, bench.readInts(steps.address(), 4));
    bench.write(steps.address(), MemorySegment.ofArray(new int[] {10, 200, 3000, 40_000}));
    module.kernel("step").run(Launch.of(1, 4));
    assertEquals(43_217, bench.readInt(total.address()));
  }

  @Rule(id = "3.8", title = "Each load has its own variables", calls = "loadModule variable")
  public static void separateLoads(DriverBench bench) {
    RawModule first = bench.load(Probes.AREA);
    RawModule second = bench.load(Probes.AREA);
    first.kernel("step").run(ONE_THREAD);
    assertEquals(8, bench.readInt(first.variable("total").address()));
    assertEquals(7, bench.readInt(second.variable("total").address()));
  }

  @Rule(id = "3.9", title = "Equal requests share one module")
  public static void sharedModule(ApiBench bench) {
    KernelModule first = bench.device().load(Probes.AREA);
    KernelModule second = bench.device().load(Probes.AREA);
    first.kernel("step").launch(ONE_THREAD);
    first.close();
    assertArrayEquals(new int[] {8}, second.variable("total").asInts().toArray());
    assertEquals(1, bench.spy.calls("loadModule"));
    assertEquals(0, bench.spy.calls("unloadModule"));
    second.close();
    bench.device().synchronize();
    assertEquals(1, bench.spy.calls("unloadModule"));
  }

  @Rule(id = "3.10", title = "The highest tier that runs is loaded, up to the limit")
  public static void bestTier(ApiBench bench) {
    PtxTier own = PtxTier.of(bench.raw.capability());
    PtxTier exact = new PtxTier(own.capability(), PtxTier.Suffix.ARCHITECTURE);
    PtxTier later = PtxTier.parse("sm_990");
    KernelArea area =
        new Fixture(
            AreaPtx.fixture(
                Map.of(
                    own, Kernels.answering(1),
                    exact, Kernels.answering(2),
                    later, Kernels.answering(3))));
    assertEquals(2, answerOf(bench.device(), area));
    assertEquals(1, answerOf(bench.open(ApiBench.FIRST_DEVICE.withTierLimit(own)), area));
    KernelArea tooNew = new Fixture(AreaPtx.fixture(Map.of(later, Kernels.answering(3))));
    assertRejected(WarpjarException.class, () -> bench.device().load(tooNew), "sm_990");
  }

  @Rule(id = "3.11", title = "A refused variant is an error, never a fall to another")
  public static void noFallback(ApiBench bench) {
    PtxTier exact = new PtxTier(bench.raw.capability(), PtxTier.Suffix.ARCHITECTURE);
    KernelArea area =
        new Fixture(
            AreaPtx.fixture(
                Map.of(PtxTier.BASELINE, Kernels.answering(1), exact, Kernels.invalid())));
    assertRejected(ModuleLoadException.class, () -> bench.device().load(area), "%undeclared");
    assertEquals(1, bench.spy.calls("loadModule"));
  }

  @Rule(id = "3.12", title = "A driver that takes no cubins is given PTX")
  public static void ptxInstead(ApiBench bench) {
    bench.spy.replace("acceptsCubins", _ -> false);
    var cubin =
        new EmbeddedPtx.Cubin(PtxTier.of(bench.raw.capability()), bench.raw.driver.version());
    EmbeddedPtx both = EmbeddedPtx.of(Kernels.answering(1)).withCubin(cubin, new byte[64]);
    assertEquals(1, answerOf(bench.device(), new Fixture(AreaPtx.baseline(both))));
  }

  @Rule(id = "3.13", title = "A wrong name or malformed text is explained")
  public static void mistakes(ApiBench bench) {
    KernelModule module = bench.device().loadPtx(Kernels.answering(1));
    assertRejected(IllegalArgumentException.class, () -> module.kernel("ask"), "ask", "answer");
    assertRejected(IllegalArgumentException.class, () -> module.variable("sum"), "sum");
    assertThrows(PtxSyntaxException.class, () -> bench.device().loadPtx("void main() {}"));
    assertEquals(1, bench.spy.calls("loadModule"));
  }

  @Rule(
      id = "3.14",
      title = "Long images and long names arrive whole",
      calls = "loadModule function variable")
  public static void longText(DriverBench bench) {
    String name = "a_mangled_name_".repeat(100);
    String padding = "// Real modules have megabytes.\n".repeat(40_000);
    RawModule module =
        bench.load(
            Kernels.declaring(padding + ".visible .global .u32 " + name + "v = 7;", 42)
                .replace("answer", name + "k"));
    long out = bench.ints(0);
    module.kernel(name + "k").run(ONE_THREAD, out);
    assertEquals(42, bench.readInt(out));
    assertEquals(7, bench.readInt(module.variable(name + "v").address()));
  }

  @Rule(
      id = "3.15",
      title = "A variable's size has 64 bits",
      calls = "variable",
      firstDeviceOnly = true)
  public static void largeVariable(DriverBench bench) {
    assumeTrue(bench.freeBytes() > 5L << 30, "less than 5 GiB is free");
    long bytes = (4L << 30) + 4096;
    String table = ".visible .global .align 4 .b8 table[" + bytes + "];";
    assertEquals(bytes, bench.load(Kernels.declaring(table, 1)).variable("table").bytes());
  }

  private static int answerOf(Device device, KernelArea area) {
    DeviceArray.OfInt out = device.upload(new int[1]);
    device.load(area).kernel("answer").launch(ONE_THREAD, out);
    return out.toArray()[0];
  }

  private record Fixture(String name, AreaPtx ptx, List<KernelSignature> kernels)
      implements KernelArea {
    Fixture(AreaPtx ptx) {
      this("fixture", ptx, ANSWER);
    }
  }
}
