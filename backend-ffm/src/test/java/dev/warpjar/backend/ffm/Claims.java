package dev.warpjar.backend.ffm;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.abort;

import dev.warpjar.backend.common.ToolkitHeaders;
import java.io.IOException;
import java.lang.reflect.Field;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** What the bindings assume of one of NVIDIA's headers, as assertions for a C++ compiler. */
final class Claims {
  /** The macro makes cuda.h declare every version of a function under its exported name. */
  private static final String PRELUDE =
      """
      #define __CUDA_API_VERSION_INTERNAL
      #include <cstddef>
      #include <type_traits>
      template <class T> constexpr bool isWord =
          std::is_integral_v<T> || std::is_enum_v<T> || std::is_pointer_v<T>;
      template <class R, class... A> constexpr int words(R (*)(A...)) {
        return sizeof(R) == 4 && (isWord<A> && ...) ? sizeof...(A) : -1;
      }
      """;

  private final List<String> folders = ToolkitHeaders.folders("");
  private final StringBuilder source = new StringBuilder(PRELUDE);
  private final String text;

  /** Skips the test where the header is not installed. */
  Claims(String header) throws IOException {
    if (folders.isEmpty() || !Files.exists(Path.of(folders.getFirst(), header))) {
      abort(header + " is not installed");
    }
    text = Files.readString(Path.of(folders.getFirst(), header));
    source.append("#include <").append(header).append(">\n");
  }

  String headerText() {
    return text;
  }

  void equal(long value, String expression) {
    source.append("static_assert((%s) == %s);\n".formatted(expression, value));
  }

  /** Claims that a function returns a status and takes only what {@link Downcall} can pass. */
  void function(String name, int parameterCount) {
    equal(parameterCount, "words(" + name + ")");
  }

  /** Takes lines that each name a constant of the class, and then give its value in C. */
  void constants(Class<?> owner, String table) throws ReflectiveOperationException {
    for (String line : table.lines().toList()) {
      String[] parts = line.split(" ", 2);
      Field field = owner.getDeclaredField(parts[0]);
      field.trySetAccessible();
      equal(field.getLong(null), parts[1]);
    }
  }

  void verify() throws IOException, InterruptedException {
    List<String> command = new ArrayList<>(List.of("g++", "-std=c++17", "-fsyntax-only", "-w"));
    folders.forEach(folder -> command.add("-I" + folder));
    Path file = Files.writeString(Files.createTempFile("claims", ".cpp"), source);
    command.add(file.toString());
    try {
      Process compiler = start(command);
      String log = new String(compiler.getInputStream().readAllBytes(), UTF_8);
      assertThat(compiler.waitFor()).as(log).isZero();
    } finally {
      Files.delete(file);
    }
  }

  private static Process start(List<String> command) {
    try {
      return new ProcessBuilder(command).redirectErrorStream(true).start();
    } catch (IOException e) {
      return abort("g++ is not installed");
    }
  }
}
