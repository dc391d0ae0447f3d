package dev.warpjar.backend.fake.machine;

import dev.warpjar.fake.Finding.Kind;
import dev.warpjar.model.Dim3;

/** The words that all findings share. */
public final class Messages {
  private Messages() {}

  public static String point(Dim3 at) {
    return "(" + at.x() + "," + at.y() + "," + at.z() + ")";
  }

  public static String title(Kind kind) {
    return switch (kind) {
      case OUT_OF_BOUNDS -> "Access out of bounds";
      case MISALIGNED -> "Misaligned access";
      case USE_AFTER_FREE -> "Use after free";
      case UNINITIALIZED_READ -> "Uninitialized read";
      case DATA_RACE -> "Data race";
      case MISSING_WAIT -> "Missing wait between streams";
      case EARLY_ACCESS -> "Access before the wait for the previous kernel";
      case WRONG_BYTE_COUNT -> "Wrong byte count";
      case MISSING_PROXY_FENCE -> "Missing proxy fence";
      case REGISTER_IN_FLIGHT -> "Register of a wgmma in flight";
      case ABSENT_BLOCK -> "Memory of an absent block";
      case DIVERGENT_SYNC -> "Divergent synchronization";
      case DEADLOCK -> "Deadlock";
      case ASSERTION -> "Assertion failed";
      case STACK_OVERFLOW -> "Stack overflow";
      case TIME_LIMIT -> "Time limit exceeded";
      case ILLEGAL_INSTRUCTION -> "Illegal instruction";
      case UNSUPPORTED -> "Unsupported instruction";
      case NON_COHERENT_READ -> "Non-coherent read of written memory";
      case OUTSIDE_SLICE -> "Access outside a slice";
      case UNWRITTEN_DOWNLOAD -> "Download of unwritten elements";
    };
  }
}
