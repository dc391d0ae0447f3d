package dev.warpjar.cli.run;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.warpjar.cli.Invocation;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;
import java.util.logging.Logger;
import java.util.logging.SimpleFormatter;
import java.util.logging.StreamHandler;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RunCommandTest {
  private static final byte[] X = floats(1, 2, 3, 4);
  private static final byte[] Y = floats(10, 20, 30, 40);
  private static final String AXPY = "@k.ptx axpy --grid 1,2 --block 2 ";

  private Path folder;

  @BeforeEach
  void writeInputs(@TempDir Path temporary) throws IOException {
    folder = Files.createDirectory(temporary.resolve("mes données"));
    Files.copy(Path.of("src/test/kernels/run.ptx"), folder.resolve("k.ptx"));
    Files.write(folder.resolve("x"), X);
    Files.write(folder.resolve("y"), Y);
  }

  @Test
  void readsOneFileAndWritesAnother() {
    succeeds(AXPY + "f32:2 in:@x inout:@y:@z");
    assertThat(folder.resolve("z")).hasBinaryContent(floats(12, 24, 36, 48));
    assertThat(folder.resolve("y")).hasBinaryContent(Y);
  }

  @Test
  void aMapDescribesAnotherArgumentsArray() throws IOException {
    Files.copy(Path.of("src/test/kernels/hopper.ptx"), folder.resolve("h.ptx"));
    Files.write(folder.resolve("x"), ints(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12));
    String line = "@h.ptx tile --grid 1 --block 1 in:@x map:%s out:32:@z";

    succeeds(line.formatted("1:i32:4x2:4x2:0"));

    assertThat(folder.resolve("z")).hasBinaryContent(ints(5, 6, 7, 8, 0, 0, 0, 0));
    Map.of(
            "1:i32:4x4:4x2:0", "lies within its array",
            "1:i32:4x2:3x2:0", "multiple of 16 bytes",
            "1:i32:4x2:4x2:16", "map:N:TYPE:SIZES:BOX:SWIZZLE",
            "2:i32:4x2:4x2:0", "array",
            "4:i32:4x2:4x2:0", "array")
        .forEach(
            (map, words) -> {
              Invocation run = run(line.formatted(map));
              assertThat(run.exitCode()).as(map).isEqualTo(2);
              assertThat(run.err()).contains(words);
            });
  }

  @Test
  void blocksRunInClusters() throws IOException {
    Files.copy(Path.of("src/test/kernels/hopper.ptx"), folder.resolve("h.ptx"));

    succeeds("@h.ptx ranks --grid 4 --block 1 --cluster 2 out:16:@z");

    assertThat(folder.resolve("z")).hasBinaryContent(ints(0, 1, 0, 1));
    assertThat(run("@h.ptx ranks --grid 4 --block 1 --cluster 3 out:16:@z").exitCode())
        .isEqualTo(2);
  }

  @Test
  void anOutputStartsAsZeros() {
    succeeds(AXPY + "f32:-1 in:@x out:20:@a:b --cooperative");
    assertThat(folder.resolve("a:b")).hasBinaryContent(floats(-1, -2, -3, -4, 0));
  }

  @Test
  void strictModeFailsAnOutputThatStaysPartlyUnwritten() throws IOException {
    writeKernel("", "st.global.u32 [at], 5;");
    succeeds("@k.ptx k --grid 1 --block 1 --strict out:4:@z");
    Invocation run = run("@k.ptx k --grid 1 --block 1 --strict out:8:@y");
    assertThat(run.exitCode()).isEqualTo(1);
    assertThat(run.err()).contains("no file was written", "offset 4");
    assertThat(folder.resolve("y")).hasBinaryContent(Y);
  }

  @Test
  void inStrictModeAKernelMayStillAddToTheZeros() {
    succeeds(AXPY + "f32:-1 in:@x out:20:@z --strict");
    assertThat(folder.resolve("z")).hasBinaryContent(floats(-1, -2, -3, -4, 0));
  }

  @Test
  void theStackCanBeRaised() throws IOException {
    writeKernel("", "alloca.u64 at, 2000;");
    assertThat(run("@k.ptx k --grid 1 --block 1 out:4:@z").err())
        .contains("Stack overflow", "--stack");
    succeeds("@k.ptx k --grid 1 --block 1 --stack 2048 out:4:@z");
  }

  @Test
  void itSaysWhenOnlyAnEstimateLetsABlockPass() throws IOException {
    StringBuilder loads = new StringBuilder();
    StringBuilder stores = new StringBuilder();
    for (int i = 0; i < 100; i++) {
      loads.append("ld.volatile.global.u32 r%d, [at];".formatted(i));
      stores.append("st.volatile.global.u32 [at], r%d;".formatted(i));
    }
    writeKernel(".reg .u32 r<100>;", loads.append(stores).toString());
    assertThat(run("@k.ptx k --grid 1 --block 256 out:4:@z").err()).isEmpty();
    Invocation run = run("@k.ptx k --grid 1 --block 1024 out:4:@z");
    assertThat(run.exitCode()).isZero();
    assertThat(run.err()).containsOnlyOnce("only an estimate");
  }

  private void writeKernel(String registers, String body) throws IOException {
    Files.writeString(
        folder.resolve("k.ptx"),
        """
   .version 8.0
   .target sm_75
   .address_size 64
   .entry k(.param .u64 out) { .reg .u64 at; %s ld.param.u64 at, [out]; %s }
   """
            .formatted(registers, body));
  }

  @Test
  void replacesAFileThroughALinkAndKeepsItsPermissions() throws IOException {
    var permissions = PosixFilePermissions.fromString("rw-r-----");
    Files.setPosixFilePermissions(folder.resolve("y"), permissions);
    Files.createSymbolicLink(folder.resolve("link"), Path.of("y"));
    succeeds(AXPY + "f32:1 in:@x inout:@y:@link");
    assertThat(folder.resolve("y")).hasBinaryContent(floats(11, 22, 33, 44));
    assertThat(Files.getPosixFilePermissions(folder.resolve("y"))).isEqualTo(permissions);
  }

  @Test
  void takesACppNameAStructAndMuchSharedMemory() throws IOException {
    Files.write(folder.resolve("triple"), ints(5, 6, 7));
    succeeds("@k.ptx ns::last --grid 1 --block 1 --shared 100000 in:@triple out:8:@z");
    assertThat(folder.resolve("z")).hasBinaryContent(ints(7, 100_000));
  }

  @Test
  void aCppNameLeavesOutAnUnnamedNamespace() {
    succeeds("@k.ptx ns::hidden --grid 1 --block 1");
  }

  @Test
  void readsPtxAsWindowsSavesIt() throws IOException {
    Path ptx = folder.resolve("k.ptx");
    Files.writeString(ptx, "\uFEFF// é\r\n" + Files.readString(ptx).replace("\n", "\r\n"));
    succeeds(AXPY + "f32:2 in:@x out:16:@z");
    assertThat(folder.resolve("z")).hasBinaryContent(floats(2, 4, 6, 8));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          @k.ptx axpy --grid 1 --block 5 f32:1 in:@x inout:@y:@y             | axpy
          @k.ptx axpy --grid 1 --block 5 --no-checks f32:1 in:@x inout:@y:@y | axpy
          @k.ptx race --grid 1 --block 64 out:4:@y                           | race
          @k.ptx endless --grid 1 --block 1 --timeout 0.05                   | endless
          """)
  void aFindingExitsWithOneAndWritesNothing(String line, String kernel) {
    Invocation run = run(line);
    assertThat(run.exitCode()).as(run.err()).isEqualTo(1);
    assertThat(run.err()).contains("no file was written", kernel).doesNotContain("\tat ");
    assertUntouched();
  }

  @Test
  void aFindingIsPrintedOnce() {
    var log = new ByteArrayOutputStream();
    var handler = new StreamHandler(log, new SimpleFormatter());
    Logger.getLogger("").addHandler(handler);
    try {
      Invocation run = run("@k.ptx race --grid 1 --block 64 out:4:@y");
      handler.flush();
      assertThat(log.toString(UTF_8) + run.err()).containsOnlyOnce("Data race");
    } finally {
      Logger.getLogger("").removeHandler(handler);
    }
  }

  @Test
  void withoutChecksARaceIsNotAFinding() {
    succeeds("@k.ptx race --grid 1 --block 64 --no-checks out:4:@z");
    assertThat(folder.resolve("z")).hasSize(4);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          @none.ptx axpy --grid 1 --block 1                           | none.ptx does not exist
          @x axpy --grid 1 --block 1                                  | line 1, column 1
          @k.ptx axby --grid 1 --block 1                              | Name one of these: axpy, race
          @k.ptx idle --grid 1 --block 1 i32:1                        | _Z4idlei, _Z4idlef
          @k.ptx axpy --grid 1 --block 1 f32:1 out:4:@y               | takes 3 arguments
          @k.ptx axpy --grid 1 --block 1 i32:1 in:@x out:4:@y         | Write f32:VALUE
          @k.ptx axpy --grid 1 --block 1 f32:1 f64:1 out:4:@y         | Argument 2
          @k.ptx axpy --grid 1 --block 1 1.5 in:@x out:4:@y           | like i32:7
          @k.ptx axpy --grid 1 --block 1 f32:1 in:@none out:4:@y      | none does not exist
          @k.ptx axpy --grid 1 --block 1 f32:1 in:@ out:4:@y          | is a folder
          @k.ptx axpy --grid 1 --block 1 f32:1 in:@x inout:@y         | Write inout:FROM:TO
          @k.ptx axpy --grid 1 --block 1 f32:1 in:@x out:4k:@y        | not a number of bytes
          @k.ptx axpy --grid 1 --block 1 f32:1 out:4:@y out:4:@no/z   | Create it first
          @k.ptx axpy --grid 1 --block 1 f32:1 out:4:@y out:4:@./y    | written by two arguments
          @k.ptx race --grid 1 --block 1 out:9000000000000000:@y      | Cannot allocate
          @k.ptx ns::last --grid 1 --block 1 in:@x out:8:@y           | it has 16 bytes
          @k.ptx race --grid 1 --block 2048 out:4:@y                  | 2048 threads exceeds
          @k.ptx race --grid 1,70000 --block 1 out:4:@y               | 65535
          @k.ptx race --grid 1 --block 1 --shared 9999999 out:4:@y    | shared memory
          @k.ptx race --grid 0 --block 1 out:4:@y                     | Write it like 256
          @k.ptx race --grid 1,1,1,1 --block 1 out:4:@y               | one to three sizes
          @k.ptx race --block 1 out:4:@y                              | --grid
          @k.ptx race --grid 1 --block 1 --timeout 0 out:4:@y         | above zero
          @k.ptx race --grid 1 --block 1 --profile sm_75 out:4:@y     | sm_80
          @k.ptx race --grid 1 --block 1 --profile hopper out:4:@y    | like sm_75
          @k.ptx race --grid 1 --block 1 --backend cuda out:4:@y      | no backend 'cuda'
          @k.ptx race --grid 1 --block 1 --backend ffm --profile sm_90 | Remove one
          """)
  void badInputExitsWithTwoAndWritesNothing(String line, String message) {
    Invocation run = run(line);
    assertThat(run.exitCode()).as(run.err()).isEqualTo(2);
    assertThat(run.err()).contains(message).doesNotContain("\tat ", "Exception");
    assertThat(run.out()).isEmpty();
    assertUntouched();
  }

  @Test
  void aFullDiskLeavesEveryOutputAsItWas() {
    assumeTrue(Files.exists(Path.of("/dev/full")), "there is no /dev/full");
    Invocation run = run(AXPY + "f32:1 out:16:@y out:16:/dev/full");
    assertThat(run.exitCode()).isEqualTo(2);
    assertThat(run.err()).contains("Cannot write /dev/full");
    assertUntouched();
  }

  @Test
  void compilesCudaAndPrints() throws IOException {
    Invocation run =
        runCuda("#include <cstdio>\n__global__ void k(int n) { printf(\"n is %d\\n\", n); }\n");
    assertThat(run).isEqualTo(new Invocation(0, "n is -7\n", ""));
  }

  @Test
  void aCudaSyntaxErrorShowsFileAndLine() throws IOException {
    Invocation run = runCuda("__global__ void k(int n) {\n  n = undeclared;\n}\n");
    assertThat(run.exitCode()).isEqualTo(2);
    assertThat(run.err()).contains("k.CU(2)", "undeclared");
  }

  private Invocation runCuda(String source) throws IOException {
    Files.writeString(folder.resolve("k.CU"), source);
    Invocation run = run("@k.CU k --grid 1 --block 1 i32:-7");
    assumeFalse(run.err().contains("there is no nvcc"), run.err());
    return run;
  }

  /** Runs on the fake unless the line names a backend. An @ stands for the folder. */
  private Invocation run(String line) {
    String whole = "run " + line + (line.contains("--backend") ? "" : " --backend fake");
    return Invocation.of(
        Stream.of(whole.split(" ")).map(word -> word.replace("@", folder + "/")).toArray());
  }

  private void succeeds(String line) {
    assertThat(run(line)).isEqualTo(new Invocation(0, "", ""));
  }

  private void assertUntouched() {
    assertThat(folder.toFile().list()).containsOnly("k.ptx", "x", "y");
    assertThat(folder.resolve("y")).hasBinaryContent(Y);
  }

  private static byte[] floats(float... values) {
    return MemorySegment.ofArray(values).toArray(JAVA_BYTE);
  }

  private static byte[] ints(int... values) {
    return MemorySegment.ofArray(values).toArray(JAVA_BYTE);
  }

  @Test
  void reportsCoverageAndCounts() {
    succeeds(AXPY + "f32:2 in:@x inout:@y:@z --coverage @lcov --counters @json --report @html");

    assertThat(folder.resolve("lcov"))
        .content()
        .contains("SF:" + folder.resolve("k.ptx"), "DA:", "end_of_record");
    assertThat(folder.resolve("json"))
        .content()
        .contains(
            "\"globalLoadSectors\": 4",
            "\"globalStoreSectors\": 2",
            "\"sharedLoadConflicts\": 0",
            "\"sharedStoreConflicts\": 0");
    assertThat(folder.resolve("html")).content().contains("ld.global");
  }

  @Test
  void sourceTextStaysTextInThePage() throws IOException {
    writeKernel("", "st.global.u32 [at], 5; /* <script>&amp; */");

    succeeds("@k.ptx k --grid 1 --block 1 out:4:@z --report @html");

    assertThat(folder.resolve("html"))
        .content()
        .contains("&lt;script&gt;&amp;amp;")
        .doesNotContain("<script");
  }

  @Test
  void aReportNeverReplacesAnotherOutput() {
    assertThat(run(AXPY + "f32:2 in:@x inout:@y:@z --coverage @z").exitCode()).isEqualTo(2);
  }
}
