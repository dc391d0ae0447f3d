package dev.warpjar.ptx.manifest;

import dev.warpjar.ptx.PtxTier;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;

/**
 * What the kernels of an area's cubins take of a GPU, as ptxas told it. Its file has a line with
 * the format's version, and then a line for each kernel and each frame. Version 1 has no frames.
 */
public record AreaUsage(List<Kernel> kernels, List<Frame> frames) {
  /** The file beside an area's manifest that holds this. */
  public static final String FILE_NAME = "usage.txt";

  public static final AreaUsage NONE = new AreaUsage(List.of(), List.of());

  private static final String FORMAT = "warpjar-usage";
  private static final int VERSION = 2;
  private static final int KERNEL_FIELDS = 7;
  private static final int FRAME_FIELDS = 3;

  /** One kernel of one cubin. */
  public record Kernel(
      String entry,
      PtxTier target,
      int registers,
      int sharedBytes,
      int stackBytes,
      int spillStoreBytes,
      int spillLoadBytes) {}

  /** What a call takes of the stack, for a kernel or a function that is not inlined. */
  public record Frame(String function, PtxTier target, int bytes) {}

  /** Something that may know an area's usage. */
  public interface Source {
    AreaUsage usage();
  }

  /** Returns the part that concerns one cubin. */
  public AreaUsage of(PtxTier target) {
    return new AreaUsage(
        kernels.stream().filter(kernel -> kernel.target.equals(target)).toList(),
        frames.stream().filter(frame -> frame.target.equals(target)).toList());
  }

  public byte[] toBytes() {
    StringBuilder text = new StringBuilder(row(FORMAT, VERSION));
    for (Kernel k : kernels) {
      text.append(
          row(
              k.entry,
              k.target,
              k.registers,
              k.sharedBytes,
              k.stackBytes,
              k.spillStoreBytes,
              k.spillLoadBytes));
    }
    frames.forEach(frame -> text.append(row(frame.function, frame.target, frame.bytes)));
    return text.toString().getBytes(StandardCharsets.UTF_8);
  }

  private static String row(Object... fields) {
    return Arrays.stream(fields).map(Object::toString).collect(Collectors.joining(" ", "", "\n"));
  }

  /**
   * Reads this version of the file, or an earlier one.
   *
   * @throws IllegalArgumentException if it is damaged, or of a later version
   */
  public static AreaUsage read(byte[] content) {
    List<String> lines = new String(content, StandardCharsets.UTF_8).lines().toList();
    checkVersion(lines.isEmpty() ? "" : lines.getFirst());
    List<Kernel> kernels = new ArrayList<>();
    List<Frame> frames = new ArrayList<>();
    for (String line : lines.subList(1, lines.size())) {
      String[] row = line.split(" ", -1);
      if ((row.length != KERNEL_FIELDS && row.length != FRAME_FIELDS)
          || !line.matches("\\S+ \\S+( [0-9]{1,9})+")) {
        throw new IllegalArgumentException("a row of " + FILE_NAME + " is damaged");
      }
      PtxTier target = PtxTier.parse(row[1]);
      int[] n = Arrays.stream(row).skip(2).mapToInt(Integer::parseInt).toArray();
      if (row.length == FRAME_FIELDS) {
        frames.add(new Frame(row[0], target, n[0]));
      } else {
        kernels.add(new Kernel(row[0], target, n[0], n[1], n[2], n[3], n[4]));
      }
    }
    return new AreaUsage(kernels, frames);
  }

  private static void checkVersion(String first) {
    if (!first.matches(FORMAT + " [1-9][0-9]{0,8}")) {
      throw new IllegalArgumentException(
          "it does not start with '%s %s', so it is damaged".formatted(FORMAT, VERSION));
    }
    if (Integer.parseInt(first.substring(FORMAT.length() + 1)) > VERSION) {
      throw new IllegalArgumentException(
          "it is '%s' from a later Warpjar, and this one reads up to %s: upgrade Warpjar"
              .formatted(first, VERSION));
    }
  }
}
