package dev.warpjar.fake;

import dev.warpjar.Device;
import dev.warpjar.KernelModule;
import dev.warpjar.Launch;
import dev.warpjar.area.KernelArea;
import dev.warpjar.fake.kernels.Features;
import dev.warpjar.fake.kernels.Libraries;
import dev.warpjar.model.Dim3;
import dev.warpjar.ptx.KernelSignature;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.StringJoiner;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * What the kernels of features.cuh and libraries.cu write: a line for each, with its name and then
 * a digest, or the numbers themselves where a GPU's last bits are its own.
 */
public final class Answers {
  private static final int WORDS = 4096;
  private static final int MATH_RESULTS = 96;
  private static final int MATH_ULPS = 2;

  private final Map<String, String> byKernel;

  Answers(List<String> lines) {
    byKernel =
        lines.stream()
            .filter(line -> !line.startsWith("#"))
            .map(line -> line.split(" ", 2))
            .collect(Collectors.toMap(parts -> parts[0], parts -> parts[1]));
  }

  private static Launch shapeOf(String kernel) {
    return switch (kernel) {
      case "cub_reduce", "cub_scan" -> Launch.of(2, 96);
      case "reducing_barriers", "named_barriers", "groups_tiles" -> Launch.of(2, 128);
      case "chain_of_blocks", "last_block_sums" -> Launch.of(12, 64);
      case "groups_grid_sync" -> Launch.of(6, 64).cooperative();
      case "special_registers" ->
          Launch.of(new Dim3(2, 3, 2), new Dim3(5, 3, 4)).withSharedBytes(48);
      case "math_float", "math_double" -> Launch.of(1, 8);
      default -> Launch.of(2, 64).withSharedBytes(256);
    };
  }

  static String run(KernelModule module, String kernel) {
    Device device = module.device();
    try (var in = device.upload(new Random(4).ints(WORDS).toArray());
        var out = device.upload(new byte[WORDS * Integer.BYTES])) {
      module.kernel(kernel).launch(shapeOf(kernel), in, out.asInts());
      ByteBuffer bytes = ByteBuffer.wrap(out.toArray()).order(ByteOrder.LITTLE_ENDIAN);
      if (!kernel.startsWith("math_")) {
        return UUID.nameUUIDFromBytes(bytes.array()).toString();
      }
      StringJoiner numbers = new StringJoiner(" ");
      for (int i = 0; i < MATH_RESULTS; i++) {
        numbers.add(Long.toHexString(kernel.endsWith("float") ? bytes.getInt() : bytes.getLong()));
      }
      return numbers.toString();
    }
  }

  boolean agreeWith(String kernel, String answer) {
    String recorded = byKernel.getOrDefault(kernel, "");
    if (!kernel.startsWith("math_") || recorded.isEmpty()) {
      return answer.equals(recorded);
    }
    String[] expected = recorded.split(" ", -1);
    String[] actual = answer.split(" ", -1);
    return IntStream.range(0, MATH_RESULTS)
        .mapToLong(
            i -> Long.parseUnsignedLong(expected[i], 16) - Long.parseUnsignedLong(actual[i], 16))
        .allMatch(ulps -> ulps >= -MATH_ULPS && ulps <= MATH_ULPS);
  }

  /** Takes {@code record FILE}, or {@code check FILE PTX...}, and uses the default backend. */
  public static void main(String[] arguments) throws IOException {
    Path file = Path.of(arguments[1]);
    if (arguments[0].equals("record")) {
      record(file);
      return;
    }
    Answers recorded = new Answers(Files.readAllLines(file));
    boolean agreed = true;
    for (String ptx : List.of(arguments).subList(2, arguments.length)) {
      agreed &= recorded.check(Path.of(ptx), Device.open());
    }
    System.exit(agreed ? 0 : 1);
  }

  private static void record(Path file) throws IOException {
    try (Device device = Device.open()) {
      List<String> lines = new ArrayList<>(List.of("# Version 1. From " + device.caps().name()));
      for (KernelArea area : List.of(Features.AREA, Libraries.AREA)) {
        KernelModule module = device.load(area);
        area.kernels()
            .forEach(kernel -> lines.add(kernel.name() + " " + run(module, kernel.name())));
      }
      Files.write(file, lines);
    }
  }

  /** Runs a build of the kernels on a device, which it closes, and tells whether all is well. */
  boolean check(Path ptx, Device device) throws IOException {
    try (device) {
      KernelModule module = device.loadPtx(Files.readString(ptx));
      List<String> kernels =
          module.request().area().kernels().stream().map(KernelSignature::name).toList();
      List<String> wrong =
          kernels.stream().filter(name -> !agreeWith(name, run(module, name))).toList();
      int findings = device.backend() instanceof FakeBackend fake ? fake.findings().size() : 0;
      System.out.printf(
          "%s on %s: %d kernels, %d findings, differing: %s%n",
          ptx.getFileName(), device.caps().name(), kernels.size(), findings, wrong);
      return wrong.isEmpty() && findings == 0;
    }
  }
}
