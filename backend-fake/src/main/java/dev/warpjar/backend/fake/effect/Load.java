package dev.warpjar.backend.fake.effect;

import dev.warpjar.backend.fake.code.Access;
import dev.warpjar.backend.fake.code.Copy;
import dev.warpjar.backend.fake.code.Ordering;
import dev.warpjar.backend.fake.code.SharedLoad;
import dev.warpjar.backend.fake.decode.Lanes;
import dev.warpjar.backend.fake.decode.Operation;
import dev.warpjar.backend.fake.link.InstructionDecoding;
import dev.warpjar.backend.fake.machine.Payload;
import dev.warpjar.backend.fake.machine.Threads;
import dev.warpjar.backend.fake.machine.Transfer;
import dev.warpjar.backend.fake.machine.Warp;
import dev.warpjar.backend.fake.memory.Page;
import dev.warpjar.backend.fake.memory.Space;

/** {@code ld} and {@code ldu}. */
final class Load implements Operation, Transfer {
  private static final long WORD = Page.lowBytes(Integer.BYTES);

  private final Access access;
  private final int[] destinations;
  private final int elementBytes;
  private final Payload payload;
  private final long keptBits;
  private final boolean mayBeFloat;

  private Load(Access access, int[] destinations, Elements elements) {
    this.access = access;
    this.destinations = destinations;
    elementBytes = elements.bytes();
    keptBits = elements.type().startsWith("s") ? -1 : Page.lowBytes(elementBytes);
    mayBeFloat =
        destinations.length == 1
            && (elements.type().equals("f32") || elements.type().equals("b32"));
    payload = Payload.ofLoad(destinations, elementBytes, 0, keptBits == -1);
  }

  static Operation decode(InstructionDecoding instruction) {
    Ordering ordering = Orderings.take(instruction, false);
    if (instruction.takeAny("ca", "cg", "cs", "lu", "cv").equals("cv") && !ordering.isStrong()) {
      ordering = new Ordering(Ordering.Scope.DEVICE, false, Ordering.Acquire.AT_ONCE);
    }
    if (instruction.take("nc") || instruction.opcode().equals("ldu")) {
      ordering = Ordering.NON_COHERENT;
    }
    Access access = instruction.access(1, instruction.takeSpace(), ordering);
    Elements elements = Elements.take(instruction);
    Load load = new Load(access, elements.matching(instruction.destinations(0)), elements);
    if (elements.count() == 1 && instruction.isParameter(access, elements.bytes())) {
      return load.ofParameter(instruction, elements.type());
    }
    return load.keptBits == WORD && access.space() == Space.SHARED && !ordering.isStrong()
        ? new SharedLoad(access, load.destinations, load)
        : load;
  }

  @Override
  public void execute(Lanes lanes, int mask) {
    int bytes = elementBytes * destinations.length;
    ((Warp) lanes).memory.access(access, Access.Mode.READ, bytes, mask, this);
  }

  @Override
  public int moveRow(Threads warp, Page page, int[] offsets) {
    if (!mayBeFloat) {
      return move(warp, page, offsets, Warp.ALL);
    }
    page.readRow(offsets[0], warp.copiedWords(destinations[0]));
    return 0;
  }

  @Override
  public Payload payload() {
    return payload;
  }

  @Override
  public int move(Threads warp, Page page, int[] offsets, int lanes) {
    for (int element = 0; element < destinations.length; element++) {
      long[] values = warp.results(destinations[element], lanes);
      int at = element * elementBytes;
      if (lanes == Warp.ALL && keptBits == WORD) {
        page.gatherWords(offsets, at, values);
        continue;
      }
      for (int rest = lanes; rest != 0; rest &= rest - 1) {
        int lane = Integer.numberOfTrailingZeros(rest);
        values[lane] = page.get(offsets[lane] + at, elementBytes) & keptBits;
      }
    }
    return 0;
  }

  /** Copies a parameter from a slot that each warp fills once. */
  private Operation ofParameter(InstructionDecoding instruction, String type) {
    int slot =
        instruction.perLaunch(
            type + " at " + access.offset(),
            request -> request.parameters().get((int) access.offset(), elementBytes) & keptBits);
    return new Copy(destinations[0], slot, type.equals("f32"));
  }
}
