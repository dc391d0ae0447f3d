package dev.warpjar.blas;

import static dev.warpjar.blas.MatmulPath.CUBLAS;
import static dev.warpjar.blas.MatmulPath.CUBLAS_LT;
import static dev.warpjar.blas.MatmulPath.WARPJAR;
import static org.assertj.core.api.Assertions.assertThat;

import dev.warpjar.Device;
import dev.warpjar.DeviceArray;
import dev.warpjar.DeviceOptions;
import dev.warpjar.DeviceStream;
import dev.warpjar.fake.FakeBackend;
import dev.warpjar.ptx.CudaVersion;
import dev.warpjar.spi.toolkit.Gemm.Library;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** How the libraries are asked, trusted and kept, with stand-ins that need no GPU. */
class LibraryPathsTest {
  private final StandInLibraries libraries = new StandInLibraries();
  private final Device device = Device.open(libraries);
  private final Blas blas = new Blas(device, () -> Optional.of(libraries));
  private final DeviceArray a = device.upload(new float[64]);
  private final DeviceArray c = device.upload(new float[65]);
  private final Matmul matmul = Matmul.of(8, 8, 8);

  @AfterEach
  void theDeviceFreesEveryHandleAndPlan() {
    device.close();
    assertThat(libraries.count("destroy")).isEqualTo(libraries.count("open"));
    assertThat(libraries.count("forget")).isEqualTo(libraries.count("plan"));
  }

  private MatmulRoute check(Precision type) {
    return new Case(3, 5, 7).check(device, blas, type, it -> it);
  }

  @ParameterizedTest
  @CsvSource({"CUBLAS_LT, F32", "CUBLAS_LT, F16", "CUBLAS, F32", "CUBLAS, F16"})
  void rowMajorProductsComeOutOfAColumnMajorLibrary(MatmulPath path, Precision type) {
    for (int i = 0; i < 12; i++) {
      assertThat(Case.varied(i, 12).check(device, blas, type, it -> it.via(path)).path())
          .isEqualTo(path);
    }
  }

  @Test
  void theFakesHandlesNeverReachTheService() {
    try (Device fake = Device.open(new FakeBackend());
        Blas onFake = new Blas(fake, () -> Optional.of(libraries))) {
      assertThat(new Case(3, 5, 7).check(fake, onFake, Precision.F32, it -> it).path())
          .isEqualTo(WARPJAR);
    }
    assertThat(libraries.events).isEmpty();
  }

  @Test
  void theRouteSaysWhyEachEarlierPathWasPassedOver() {
    libraries.missing.add(Library.CUBLAS_LT);
    libraries.wrongOnHalves.add(Library.CUBLAS);

    assertThat(check(Precision.F32).toString())
        .contains("CUBLAS: ", "not CUBLAS_LT, since CUBLAS_LT is away (fetch it)");
    assertThat(check(Precision.F16).toString())
        .contains("WARPJAR: ", "CUBLAS_LT is away", "not CUBLAS, since it gave", "known answer");
  }

  @Test
  void aLibraryThatIsWrongOnHalvesKeepsTheFloats() {
    libraries.wrongOnHalves.add(Library.CUBLAS_LT);

    assertThat(check(Precision.F16).path()).isEqualTo(CUBLAS);
    assertThat(check(Precision.F32).path()).isEqualTo(CUBLAS_LT);
  }

  @Test
  void aSmallAlignedHalfProductSparesTheLibraryCall() {
    assertThat(new Case(8, 8, 8).check(device, blas, Precision.F16, it -> it).toString())
        .contains("WARPJAR: ", "less than a library call");
    assertThat(libraries.events).isEmpty();
    assertThat(new Case(8, 8, 520).check(device, blas, Precision.F16, it -> it).path())
        .isEqualTo(CUBLAS_LT);
  }

  @Test
  void aDriverThatIsTooOldForTheKernelsSendsSmallProductsToTheLibrary() {
    var onCuda12 =
        new StandInLibraries(FakeBackend.builder().driverVersion(new CudaVersion(12, 4)));
    try (Device old = Device.open(onCuda12);
        Blas onOld = new Blas(old, () -> Optional.of(onCuda12))) {
      assertThat(new Case(8, 8, 8).check(old, onOld, Precision.F16, it -> it).path())
          .isEqualTo(CUBLAS_LT);
    }
  }

  @Test
  void halvesNeedTheEvidence() {
    libraries.hasGemmEx = false;

    assertThat(check(Precision.F16).path()).isEqualTo(WARPJAR);
  }

  @Test
  void theKnownAnswerIsComputedOncePerDevice() {
    check(Precision.F16);
    try (Blas second = new Blas(device, () -> Optional.of(libraries))) {
      new Case(2, 6, 2).check(device, second, Precision.F16, it -> it);
    }

    assertThat(libraries.count("plan F16 40")).isOne();
  }

  @Test
  void plansAreKeptByShapeAndAlignment() {
    blas.multiply(matmul, a, a, c);
    blas.multiply(Matmul.of(8, 8, 8).withAlpha(2), a, a, c);
    blas.multiply(matmul, a, a, c.slice(1, 64));

    assertThat(libraries.events)
        .filteredOn(it -> it.startsWith("plan"))
        .containsExactly("plan F32 8 aligned 32", "plan F32 8 aligned 4");
  }

  @Test
  void eachStreamHasItsOwnHandleAndWorkspaceWhichTheNextInherits() {
    blas.multiply(matmul, a, a, c);
    for (int i = 0; i < 3; i++) {
      device.synchronize();
      try (DeviceStream stream = device.newStream()) {
        blas.multiply(matmul.on(stream), a, a, c);
      }
    }

    assertThat(libraries.count("open")).isEqualTo(2);
    assertThat(libraries.events.stream().filter(it -> it.startsWith("run")).distinct()).hasSize(2);
  }

  @Test
  void tuningLeavesCAndReachesEveryStream() {
    Matmul elsewhere = matmul.on(device.newStream());
    assertThat(blas.multiply(elsewhere, a, a, c).reason()).contains("first choice");
    c.asFloats().copyFrom(new float[65]);
    a.asFloats().fill(1);

    MatmulRoute tuned = blas.tune(matmul, a, a, c);

    assertThat(Case.read(c)).containsOnly(0);
    assertThat(tuned.reason()).startsWith("tuned to candidate");
    assertThat(blas.multiply(elsewhere, a, a, c)).isEqualTo(tuned);
  }

  @Test
  void aTuningOutlastsItsDevice(@TempDir Path folder) {
    DeviceOptions options = DeviceOptions.DEFAULT.withTunings(folder.resolve("tunings.txt"));
    List<MatmulRoute> routes = new ArrayList<>();
    for (int start = 0; start < 2; start++) {
      StandInLibraries own = new StandInLibraries();
      try (Device gpu = Device.open(own, options)) {
        Blas fresh = new Blas(gpu, () -> Optional.of(own));
        DeviceArray x = gpu.upload(new float[64]);
        DeviceArray y = gpu.upload(new float[64]);
        routes.add(start == 0 ? fresh.tune(matmul, x, x, y) : fresh.multiply(matmul, x, x, y));
      }
    }
    assertThat(routes.getLast()).isEqualTo(routes.getFirst());
    assertThat(routes.getLast().reason()).startsWith("tuned to candidate");
  }
}
