package dev.warpjar.backend.fake.effect;

import dev.warpjar.backend.fake.decode.Computation;
import dev.warpjar.backend.fake.machine.Payload;
import dev.warpjar.backend.fake.machine.Threads;

import dev.warpjar.backend.fake.decode.Lanes;
import dev.warpjar.backend.fake.decode.Operation;
import dev.warpjar.backend.fake.link.InstructionDecoding;
import dev.warpjar.backend.fake.code.Access;
import dev.warpjar.backend.fake.code.Ordering;
import dev.warpjar.backend.fake.code.SharedLoad;
import dev.warpjar.backend.fake.machine.Transfer;
import dev.warpjar.backend.fake.machine.Warp;
import dev.warpjar.backend.fake.memory.Page;
import dev.warpjar.backend.fake.memory.Space;

/** {@code ld} and {@code ldu}. */
final class Load implements Operation, Transfer {
  private static final long WORD = Page.lowBytes(Integer.BYTES);

  private final Access access;
  private final int[] destinations;
  private final int elementBytes; private final Payload payload;
  private final long keptBits;

  private Load(Access access, int[] destinations, Elements elements) {
    this.access = access;
    this.destinations = destinations;
    elementBytes = elements.bytes();
    keptBits = elements.type().startsWith("s") ? -1 : Page.lowBytes(elementBytes); payload = Payload.ofLoad(destinations, elementBytes, 0, keptBits == -1);
  }

  static Operation decode(InstructionDecoding instruction) {
    Ordering ordering = Orderings.take(instruction, false);
    if (instruction.takeAny("ca", "cg", "cs", "lu", "cv").equals("cv") && !ordering.isStrong()) {
      ordering = new Ordering(Ordering.Scope.DEVICE, false, Ordering.Acquire.AT_ONCE);
    }
    if (instruction.take("nc") || instruction.opcode().equals("ldu")) { ordering = Ordering.NON_COHERENT; }
    Access access = instruction.access(1, instruction.takeSpace(), ordering);
    Elements elements = Elements.take(instruction);
    Load load = new Load(access, elements.matching(instruction.destinations(0)), elements);
    if (elements.count() == 1 && instruction.isParameter(access, elements.bytes())) { return new ParameterLoad(load); }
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
  public Payload payload() { return payload; }

 @Override public int move(Threads warp, Page page, int[] offsets, int lanes) {
    for (int element = 0; element < destinations.length; element++) {
      long[] values = warp.register(destinations[element]);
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

/** Gives every lane one of the kernel's parameters. */
 private static final class ParameterLoad extends Computation {
   private final Load load;

   ParameterLoad(Load load) { super(load.destinations[0]); this.load = load; }

   @Override public void execute(Lanes lanes, int mask) {
     Warp warp = (Warp) lanes;
     Page parameters = warp.block.grid.request.parameters();
     warp.set(destination, mask, parameters.get((int) load.access.offset(), load.elementBytes) & load.keptBits);
   }
 }
}
