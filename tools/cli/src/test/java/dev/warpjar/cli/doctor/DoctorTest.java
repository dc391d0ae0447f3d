package dev.warpjar.cli.doctor;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.warpjar.Backends;
import dev.warpjar.cli.Invocation;
import dev.warpjar.fake.FakeBackend;
import dev.warpjar.ptx.CudaVersion;
import dev.warpjar.spi.Backend;
import dev.warpjar.spi.Probe;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class DoctorTest {
  /** Passes for a real backend, which the doctor tells by its priority. */
  private record Card(Probe probe) implements Backend {
    @Override
    public String name() {
      return "card";
    }

    @Override
    public int priority() {
      return 1;
    }
  }

  private static Report examine(Backend... backends) {
    return Examination.of(List.of(backends), () -> backends[0], Optional.empty());
  }

  private static String text(Report report) {
    StringWriter text = new StringWriter();
    ReportText.print(report, new PrintWriter(text));
    return text.toString();
  }

  @Test
  void theFakePassesItsProofsButIsNoGpu() {
    Report report = examine(new Card(new Probe.Missing("100% gone", "buy one")), new FakeBackend());

    assertThat(report.gpuUsable()).isFalse();
    assertThat(report.backends().getLast().devices().getFirst().halfMatmul().passed()).isTrue();
    assertThat(text(report))
        .contains("card: 100% gone", "Remedy: buy one", "ok, WARPJAR", "No GPU is usable.");
  }

  @Test
  void oneWorkingDeviceIsEnoughAndTheOthersFaultIsNamed() {
    Report report =
        examine(new Card(FakeBackend.builder().devices(2).loseDeviceAtLaunch(1).build().probe()));

    assertThat(report.gpuUsable()).isTrue();
    assertThat(report.faults()).extracting(Report.Fault::subject).contains("card device 0, launch");
    assertThat(text(report)).contains("FAILED", "Xid", "device 1", "A GPU is usable.");
  }

  @Test
  void aDeviceThatCannotLoadCodeIsNotUsable() {
    Report report = examine(new Card(FakeBackend.builder().refuseModule(1).build().probe()));

    assertThat(report.gpuUsable()).isFalse();
    assertThat(report.faults().getFirst().remedy()).contains("upgrade the driver");
  }

  @Test
  void aDriverOfCuda12IsUsableWithinLimitsThatAreNamed() {
    Report report =
        examine(
            new Card(FakeBackend.builder().driverVersion(new CudaVersion(12, 4)).build().probe()));

    assertThat(report.gpuUsable()).isTrue();
    assertThat(text(report))
        .contains("CUDA 12.4 loads no kernels built by CUDA 13", "upgrade to driver 580", "FAILED");
  }

  @Test
  void aNewDriverThatRefusesTheMatmulIsNotExcused() {
    Report report = examine(new Card(FakeBackend.builder().refuseModule(2).build().probe()));

    assertThat(report.backends().getFirst().devices().getFirst().launch().passed()).isTrue();
    assertThat(report.gpuUsable()).isFalse();
  }

  @Test
  void aSettingThatKeepsProgramsFromTheGpuIsAFault() {
    List<Backend> card = List.of(new Card(new FakeBackend().probe()));

    assertThat(text(Examination.of(card, () -> Backends.named("fmm"), Optional.empty())))
        .contains("There is no backend 'fmm'", "unset WARPJAR_BACKEND");
    assertThat(text(Examination.of(card, FakeBackend::new, Optional.empty())))
        .contains("it takes the backend fake");
  }

  @Test
  void printsJsonAndExitsByWhetherAGpuIsUsable() {
    boolean gpu = Backends.named("ffm").probe() instanceof Probe.Ready;

    Invocation run = Invocation.of("doctor", "--json");

    JsonObject json = JsonParser.parseString(run.out()).getAsJsonObject();
    assertThat(run.exitCode()).isEqualTo(gpu ? 0 : 1);
    assertThat(json.get("gpuUsable").getAsBoolean()).isEqualTo(gpu);
    assertThat(json.keySet())
        .containsExactly(
            "format", "gpuUsable", "java", "platform", "backends", "evidence", "toolkit", "faults");
    assertThat(json.get("evidence").toString()).contains("{\"name\":\"cublasGemmEx\",\"present\":");
  }
}
