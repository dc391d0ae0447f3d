package dev.warpjar.compiler.store;

import dev.warpjar.ptx.PtxTier;
import java.util.List;

/** What one kernel of one cubin takes of the GPU, as ptxas told it. */
public record KernelUsage(
    String entry,
    PtxTier target,
    int registers,
    int sharedBytes,
    int stackBytes,
    int spillStoreBytes,
    int spillLoadBytes) {

  /** The file beside an area's manifest that lists these. */
  public static final String FILE_NAME = "usage.txt";

  private static final int FIELDS = 7;

  public static byte[] write(List<KernelUsage> usages) {
    Rows rows = new Rows(Format.USAGE);
    for (KernelUsage u : usages) {
      rows.add(
          u.entry,
          u.target,
          u.registers,
          u.sharedBytes,
          u.stackBytes,
          u.spillStoreBytes,
          u.spillLoadBytes);
    }
    return rows.toBytes();
  }

  /**
   * Reads what {@link #write} wrote.
   *
   * @throws IllegalArgumentException if it is damaged
   */
  public static List<KernelUsage> read(byte[] content) {
    return Rows.read(Format.USAGE, content).stream().map(KernelUsage::of).toList();
  }

  private static KernelUsage of(List<String> row) {
    if (row.size() != FIELDS) {
      throw new IllegalArgumentException("a row of " + FILE_NAME + " is damaged");
    }
    int[] n = row.stream().skip(2).mapToInt(Integer::parseInt).toArray();
    return new KernelUsage(row.get(0), PtxTier.parse(row.get(1)), n[0], n[1], n[2], n[3], n[4]);
  }
}
