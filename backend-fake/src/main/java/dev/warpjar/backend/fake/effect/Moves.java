package dev.warpjar.backend.fake.effect;

import dev.warpjar.backend.fake.code.Copy;
import dev.warpjar.backend.fake.compute.LaneLoops;
import dev.warpjar.backend.fake.decode.Operation;
import dev.warpjar.backend.fake.decode.UnsupportedInstruction;
import dev.warpjar.backend.fake.link.InstructionDecoding;
import dev.warpjar.backend.fake.memory.Allocation;
import dev.warpjar.backend.fake.memory.Page;
import dev.warpjar.backend.fake.memory.Space;

/** {@code mov}, {@code cvta} and {@code isspacep}. */
final class Moves {
  private Moves() {}

  static Operation move(InstructionDecoding instruction) {
    Elements elements = Elements.take(instruction);
    int[] to = instruction.destinations(0);
    int[] from = instruction.sources(1, elements.type());
    if (to.length == 1 && from.length == 1) {
      return new Copy(to[0], from[0], false);
    }
    int toBytes = elements.totalBytes() / to.length;
    int fromBytes = elements.totalBytes() / from.length;
    if (!isScalarSize(toBytes) || !isScalarSize(fromBytes)) {
      throw new UnsupportedInstruction("its vector does not fit its type");
    }
    if (from.length == 1) {
      return unpack(to, from[0], toBytes);
    }
    return to.length == 1 ? pack(to[0], from, fromBytes) : repack(to, toBytes, from, fromBytes);
  }

  private static boolean isScalarSize(int bytes) {
    return Integer.bitCount(bytes) == 1 && bytes <= Long.BYTES;
  }

  private static Operation unpack(int[] to, int from, int bytes) {
    return WarpOperation.eachLane(
        (warp, lane) -> {
          long whole = warp.register(from)[lane];
          for (int i = 0; i < to.length; i++) {
            warp.register(to[i])[lane] = whole >>> (i * bytes * Byte.SIZE) & Page.lowBytes(bytes);
          }
        });
  }

  private static Operation pack(int to, int[] from, int bytes) {
    return WarpOperation.eachLane(
        (warp, lane) -> {
          long whole = 0;
          for (int i = 0; i < from.length; i++) {
            whole |=
                (warp.register(from[i])[lane] & Page.lowBytes(bytes)) << (i * bytes * Byte.SIZE);
          }
          warp.register(to)[lane] = whole;
        });
  }

  /** Moves between two vectors, such as four words and the halves of a b128. */
  private static Operation repack(int[] to, int toBytes, int[] from, int fromBytes) {
    return WarpOperation.eachLane(
        (warp, lane) -> {
          Page whole =
              new Page(Space.LOCAL, 0, Math.max(to.length * toBytes, from.length * fromBytes));
          for (int i = 0; i < from.length; i++) {
            whole.put(i * fromBytes, fromBytes, warp.register(from[i])[lane]);
          }
          for (int i = 0; i < to.length; i++) {
            warp.register(to[i])[lane] = whole.get(i * toBytes, toBytes);
          }
        });
  }

  static Operation convertAddress(InstructionDecoding instruction) {
    boolean fromGeneric = instruction.take("to");
    long window = instruction.takeSpace().window;
    String type = instruction.takeOne("u64");
    int to = instruction.destination(0);
    int from = instruction.source(1, type);
    long addend = fromGeneric ? -window : window;
    return window == 0
        ? new Copy(to, from, false)
        : LaneLoops.create((address, _, _) -> address + addend, to, from, from, from);
  }

  static Operation testSpace(InstructionDecoding instruction) {
    boolean isOwnShared =
        instruction.modifiers().contains("shared")
            || instruction.modifiers().contains("shared::cta");
    Space space = instruction.takeSpace();
    int result = instruction.destination(0);
    int addresses = instruction.source(1, "u64");
    return WarpOperation.eachLane(
        (warp, lane) -> {
          long address = warp.register(addresses)[lane];
          Allocation array = warp.block.grid.machine.addresses().near(address);
          boolean isConstant = array != null && array.origin == Allocation.Origin.CONSTANT;
          warp.register(result)[lane] =
              (isConstant ? Space.CONST : Space.of(address)) == space
                      && (!isOwnShared
                          || warp.block.equals(warp.block.ownerOf(address - space.window)))
                  ? 1
                  : 0;
        });
  }
}
