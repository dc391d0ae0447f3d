package dev.warpjar.backend.ffm;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.abort;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.warpjar.backend.common.LibrarySearch;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.condition.OS;

/** A mock driver, cuBLAS and cuBLASLt, compiled once and installed in as many ways as needed. */
final class MockInstallation {
  static final String DRIVER = "libcuda.so.1";
  static final String CUBLAS = "libcublas.so.13";
  static final String CUBLAS_LT = "libcublasLt.so.13";

  private final Path root;
  private final Path log;
  private final byte[] driver;
  private final byte[] cublas;

  MockInstallation(Path root) throws IOException, InterruptedException {
    assumeTrue(OS.LINUX.isCurrentOs(), "the mocks have Linux's names");
    this.root = root;
    this.log = Files.createFile(root.resolve("calls"));
    this.driver = driver(13000);
    this.cublas = cublas("");
  }

  byte[] driver(int version) throws IOException, InterruptedException {
    StringBuilder stubs = new StringBuilder();
    for (DriverSymbol symbol : DriverSymbol.values()) {
      String body = symbol == DriverSymbol.DRIVER_GET_VERSION ? "*answer = " + version + ";" : "";
      stubs.append("int %s(int *answer) { %s return 0; }\n".formatted(symbol.exportedName, body));
    }
    return compile(stubs.toString());
  }

  byte[] cublas(String preamble) throws IOException, InterruptedException {
    try (InputStream source = getClass().getResourceAsStream("mock_cublas.c")) {
      String text = new String(source.readAllBytes(), ISO_8859_1);
      return compile("#define LOG \"%s\"\n%s\n%s".formatted(log, preamble, text));
    }
  }

  private byte[] compile(String text) throws IOException, InterruptedException {
    Path source = Files.writeString(root.resolve("mock.c"), text);
    Path library = root.resolve("mock.so");
    Process gcc;
    try {
      gcc =
          new ProcessBuilder("gcc", "-shared", "-fPIC", "-o", "" + library, "" + source)
              .redirectErrorStream(true)
              .start();
    } catch (IOException e) {
      return abort("gcc is not installed");
    }
    String output = new String(gcc.getInputStream().readAllBytes(), ISO_8859_1);
    assertThat(gcc.waitFor()).as(output).isZero();
    return Files.readAllBytes(library);
  }

  /** Returns a new folder with the three libraries, none of which exports the given symbols. */
  Path install(String... absent) throws IOException {
    Path folder = Files.createTempDirectory(root, "my cuda ");
    Files.write(folder.resolve(DRIVER), without(driver, absent));
    Files.write(folder.resolve(CUBLAS), without(cublas, absent));
    Files.write(folder.resolve(CUBLAS_LT), without(cublas, absent));
    return folder;
  }

  /** Misspells the names, which is much quicker than compiling again. */
  private static byte[] without(byte[] library, String... symbols) {
    String bytes = new String(library, ISO_8859_1);
    for (String symbol : symbols) {
      bytes = bytes.replace(symbol + "\0", "X" + symbol.substring(1) + "\0");
    }
    return bytes.getBytes(ISO_8859_1);
  }

  /** Returns the service, once it has searched this folder. */
  static FfmCudaLibraries search(Path folder) {
    String before = System.setProperty(LibrarySearch.PATH_PROPERTY, folder.toString());
    try {
      FfmCudaLibraries libraries = new FfmCudaLibraries();
      libraries.evidence();
      return libraries;
    } finally {
      System.getProperties().compute(LibrarySearch.PATH_PROPERTY, (_, _) -> before);
    }
  }

  /** Returns the calls since this was last asked. */
  List<String> calls() throws IOException {
    List<String> calls = Files.readAllLines(log);
    Files.writeString(log, "");
    return calls;
  }
}
