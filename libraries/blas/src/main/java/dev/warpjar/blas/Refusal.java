package dev.warpjar.blas;

import dev.warpjar.model.WarpjarException;
import java.util.Optional;

/** Why a library does not get a product. Its message is a clause. */
final class Refusal extends Exception {
  private static final long serialVersionUID = 1;

  Refusal(String reason) {
    super(reason, null, false, false);
  }

  static void throwIfPresent(Optional<String> reason) throws Refusal {
    if (reason.isPresent()) {
      throw new Refusal(reason.get());
    }
  }

  /** A fault, a lack of memory or an interrupt has its own type, and says nothing of a library. */
  static void rethrowUnlessTheLibraryFailed(WarpjarException e) {
    if (e.getClass() != WarpjarException.class) {
      throw e;
    }
  }
}
