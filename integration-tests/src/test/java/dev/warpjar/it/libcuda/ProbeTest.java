package dev.warpjar.it.libcuda;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/** Each way for a driver to be unusable, in a fresh JVM with the backend on the module path. */
@Tag(MockLibrary.TAG)
@ParameterizedClass
@ValueSource(strings = {"ffm", "jcuda"})
class ProbeTest {
  private final String backend;
  @TempDir private Path temp;
  @TempDir private Path elsewhere;

  ProbeTest(String backend) {
    this.backend = backend;
  }

  @BeforeEach
  void needsJcudasPlatform() {
    assumeTrue(isFfm() || System.getProperty("os.arch").equals("amd64"), "JCuda is for x86-64");
  }

  private boolean isFfm() {
    return backend.equals("ffm");
  }

  @Test
  void explainsEachDefectAndSucceedsOnceThereIsNone() throws IOException {
    Path notALibrary = Files.writeString(elsewhere.resolve(MockLibrary.DRIVER), "text");
    Path healthy = MockLibrary.healthyDriver();
    List<String> said =
        probe(
            true,
            MockLibrary.driver("stub", "-DSTUB"),
            MockLibrary.driver("old", "-DVERSION=11080"),
            MockLibrary.driverWithout("cuLaunchKernel", "cuMemAlloc_v2"),
            elsewhere,
            healthy + "=0",
            healthy + "=3");
    assertThat(said.get(0)).matches(".* is the CUDA toolkit's stub, not a driver => take .*");
    assertThat(said.get(1))
        .matches(".* supports only CUDA 11.8 => upgrade to NVIDIA driver 580 .*");
    assertThat(said.get(2)).matches(".* lacks cuMemAlloc_v2, cuLaunchKernel => reinstall .*");
    assertThat(said.get(3)).startsWith(notALibrary + " exists but cannot be loaded => ");
    assertThat(said.get(4)).matches("the NVIDIA driver sees no device => .*nvidia-smi.*");
    assertThat(said.get(5))
        .isEqualTo(
            isFfm()
                ? "3 devices with [CooperativeLauncher, ClusterLauncher, MemoryPools, Graphs, GraphLoops]"
                : "3 devices with [CooperativeLauncher, MemoryPools, Graphs]");
    assertThat(temp).isEmptyDirectory();
  }

  @Test
  void findsADriverThatWasInstalledAfterAFailedProbe() throws IOException {
    List<String> said = probe(true, elsewhere, MockLibrary.healthyDriver());
    assumeFalse(
        said.get(0).matches(".*(stub|devices with|sees no device).*"),
        "this machine has a libcuda");
    assertThat(said.get(0))
        .startsWith("no NVIDIA driver was found (tried " + elsewhere.resolve(MockLibrary.DRIVER))
        .contains(
            " => install NVIDIA driver 580 or later (525 is enough only for kernels built by");
    assertThat(said.get(1)).startsWith("2 devices");
  }

  @Test
  void aDriverShortOfOptionalSymbolsLacksOnlyTheirFeatures() throws IOException {
    Path driver =
        MockLibrary.driverWithout(
            "cuLaunchCooperativeKernel", "cuGraphConditionalHandleCreate", "cuMemPoolTrimTo");
    assertThat(probe(true, driver))
        .containsExactly(
            isFfm() ? "2 devices with [ClusterLauncher, Graphs]" : "2 devices with [Graphs]");
  }

  @Test
  void aDriverOffTheLoadersPathGetsThePtxCompilerBesideIt() throws IOException {
    MockLibrary.build("with-jit", "mock_toolkit.c", "libnvidia-ptxjitcompiler.so.1");
    List<String> said = probe(true, MockLibrary.driver("with-jit", "-DOPENS_JIT"));

    assertThat(said.getFirst()).startsWith("2 devices");
  }

  @Test
  void namesTheFlagWhenNativeAccessIsDenied() throws IOException {
    assertThat(probe(false, MockLibrary.healthyDriver()))
        .containsExactly(
            "the JVM denies native access => start it with --enable-native-access="
                + nativeModules());
  }

  @Test
  void jcudaIgnoresAFileOfItsLibrarysNameInTheTempFolder() throws IOException {
    assumeFalse(isFfm(), "concerns only jcuda");
    Path stale = Files.writeString(temp.resolve("libJCudaDriver-12.6.0-linux-x86_64.so"), "stale");
    assertThat(probe(true, MockLibrary.healthyDriver()).getFirst()).startsWith("2 devices");
    assertThat(stale).hasContent("stale");
  }

  private String nativeModules() {
    return isFfm() ? "dev.warpjar.backend.ffm" : "dev.warpjar.backend.jcuda,jcuda";
  }

  /** Returns a line for each folder. */
  private List<String> probe(boolean nativeAccess, Object... folders) throws IOException {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Xlog:disable"));
    command.addAll(List.of("-Djava.io.tmpdir=" + temp, "--illegal-native-access=deny"));
    if (nativeAccess) {
      command.add("--enable-native-access=ALL-UNNAMED," + nativeModules());
    }
    command.addAll(List.of("--module-path", modulePath(), "--add-modules=dev.warpjar"));
    command.addAll(List.of("-cp", "target/test-classes", Prober.class.getName(), backend));
    Stream.of(folders).map(Object::toString).forEach(command::add);
    ProcessBuilder builder =
        new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT);
    builder.environment().remove("CUDA_VISIBLE_DEVICES");
    List<String> lines = builder.start().inputReader(UTF_8).lines().toList();
    assertThat(lines)
        .hasSize(1 + folders.length)
        .first()
        .isEqualTo("module dev.warpjar.backend." + backend);
    return lines.subList(1, lines.size());
  }

  /** The class path or module path that this test runs on has all that the backend needs. */
  private String modulePath() {
    String own = isFfm() ? "backend-ffm" : "backend-jcuda|jcuda|jcuda-natives";
    String wanted =
        ".*/(api|ptx|backend-common|" + own + ")/(target/(classes|[^/]*jar)|[\\d.]+/[^/]*jar)";
    return Stream.of("jdk.module.path", "java.class.path")
        .flatMap(property -> Stream.of(System.getProperty(property, "").split(File.pathSeparator)))
        .filter(entry -> entry.matches(wanted))
        .collect(joining(File.pathSeparator));
  }
}
