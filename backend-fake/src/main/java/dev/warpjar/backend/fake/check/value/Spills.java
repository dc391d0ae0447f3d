package dev.warpjar.backend.fake.check.value;

import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Why words of a block's shared memory are undefined, where that is not for want of a write. */
public final class Spills {
  private final Map<Long, Spill> byWord = new HashMap<>();

  record Spill(Origin origin, boolean isGap) {}

  public void clear() {
    byWord.clear();
  }

  void put(long address, int bytes, Spill spill) {
    for (long word = address / Integer.BYTES; word * Integer.BYTES < address + bytes; word++) {
      byWord.put(word, spill);
    }
  }

  void forget(long address, int bytes) {
    for (long at = address; !byWord.isEmpty() && at < address + bytes; at += Integer.BYTES) {
      byWord.remove(at / Integer.BYTES);
    }
  }

  @Nullable Spill at(long address) {
    return byWord.isEmpty() ? null : byWord.get(address / Integer.BYTES);
  }
}
