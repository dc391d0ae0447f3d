package dev.warpjar.algorithms;

import dev.warpjar.DeviceStream;
import dev.warpjar.Kernel;
import dev.warpjar.Launch;
import dev.warpjar.MemoryPool;
import dev.warpjar.Scope;
import dev.warpjar.area.KernelArea;

/** Where and how calls run. Each call allocates all its scratch before it queues anything. */
record Setting(
    Areas areas, DeviceStream stream, MemoryPool pool, boolean isUnsigned, boolean isDescending) {
  /** The threads of a block, in all kernels but a sort's passes. */
  static final int THREADS = 256;

  Kernel kernel(KernelArea area, String name) {
    return areas.kernel(area, name);
  }

  /** Returns an allocator whose memory the stream's next call can have again. */
  Scope newScratch() {
    return pool.on(stream).newScope();
  }

  Launch blocks(long count) {
    return blocks(count, THREADS);
  }

  Launch blocks(long count, int threads) {
    return Launch.of(Math.toIntExact(count), threads).on(stream);
  }

  Launch threads(long count) {
    return blocks(Math.ceilDiv(count, THREADS));
  }

  int multiprocessors() {
    return stream.device().caps().multiprocessorCount();
  }

  /** Returns the {@link Traits} of a type. */
  int traitsOf(Scalar type) {
    return isUnsigned ? type.traits & ~Traits.SIGNED : type.traits;
  }

  Checks checks(String method) {
    areas.checkOpen();
    return new Checks(method, stream.device());
  }
}
