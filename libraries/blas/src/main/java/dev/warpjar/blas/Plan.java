package dev.warpjar.blas;

import dev.warpjar.DeviceArray;
import dev.warpjar.DeviceStream;
import org.jspecify.annotations.Nullable;

/** How one {@link PlanKey} is computed. Its lane's lock guards it. */
interface Plan {
  MatmulRoute route();

  /** Queues the product, on arrays that match the key. */
  void run(
      DeviceStream stream,
      double alpha,
      DeviceArray a,
      DeviceArray b,
      double beta,
      DeviceArray c,
      @Nullable DeviceArray bias,
      @Nullable Scales scales);

  default void close() {}
}
