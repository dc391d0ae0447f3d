package dev.warpjar.backend.fake.effect;

import dev.warpjar.backend.fake.code.Access;
import dev.warpjar.backend.fake.code.Ordering;
import dev.warpjar.backend.fake.decode.Lanes;
import dev.warpjar.backend.fake.decode.Operation;
import dev.warpjar.backend.fake.link.InstructionDecoding;
import dev.warpjar.backend.fake.machine.Payload;
import dev.warpjar.backend.fake.machine.Threads;
import dev.warpjar.backend.fake.machine.Transfer;
import dev.warpjar.backend.fake.machine.Warp;
import dev.warpjar.backend.fake.memory.Page;

/** {@code st}. Where lanes write the same bytes, the highest lane's stay. */
final class Store implements Operation, Transfer {
  private final Access access;
  private final int[] sources;
  private final int elementBytes;
  private final Payload payload;

  private Store(Access access, int[] sources, int elementBytes) {
    this.access = access;
    this.sources = sources;
    this.elementBytes = elementBytes;
    payload = Payload.ofStore(sources, elementBytes, 0);
  }

  static Operation decode(InstructionDecoding instruction) {

    Ordering ordering = Orderings.take(instruction, false);
    instruction.takeAny("wb", "cg", "cs", "wt");
    Access access = instruction.access(0, instruction.takeSpace(), ordering);
    Elements elements = Elements.take(instruction);
    return new Store(
        access, elements.matching(instruction.sources(1, elements.type())), elements.bytes());
  }

  @Override
  public void execute(Lanes lanes, int mask) {
    int bytes = elementBytes * sources.length;
    ((Warp) lanes).memory.access(access, Access.Mode.WRITE, bytes, mask, this);
  }

  @Override
  public int moveRow(Threads warp, Page page, int[] offsets) {
    float[] words =
        sources.length == 1 && elementBytes == Integer.BYTES
            ? warp.wordsIfFloats(sources[0])
            : null;
    if (words == null) {
      return move(warp, page, offsets, Warp.ALL);
    }
    // Only an observer, or a thread that polls, cares which lanes changed anything.
    int changed =
        !warp.isObserved() && !access.ordering().isStrong()
            ? Warp.ALL
            : page.differences(offsets[0], words);
    page.writeRow(offsets[0], words);
    return changed;
  }

  @Override
  public Payload payload() {
    return payload;
  }

  @Override
  public int move(Threads warp, Page page, int[] offsets, int lanes) {
    int changed = 0;
    for (int element = 0; element < sources.length; element++) {
      long[] values = warp.register(sources[element]);
      int at = element * elementBytes;
      if (lanes == Warp.ALL && elementBytes == Integer.BYTES) {
        changed |= page.scatterWords(offsets, at, values);
        continue;
      }
      for (int rest = lanes; rest != 0; rest &= rest - 1) {
        int lane = Integer.numberOfTrailingZeros(rest);
        changed |= page.change(offsets[lane] + at, elementBytes, values[lane]) ? 1 << lane : 0;
      }
    }
    return changed;
  }
}
