package dev.warpjar;

import dev.warpjar.model.WarpjarException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Allocates like the device or pool that it came from, and closes all that it has made, the newest
 * first. Any thread may use it. What is closed earlier is simply forgotten.
 */
public final class Scope extends Allocator implements AutoCloseable {
  private static final int FIRST_PRUNE = 64;

  private final MemoryPool source;
  private final @Nullable DeviceStream order;

  // Guarded by the list.
  private final List<Member> members = new ArrayList<>();
  private int pruneAt = FIRST_PRUNE;
  private volatile boolean closed;

  private record Member(AutoCloseable resource, BooleanSupplier isClosed) {}

  Scope(MemoryPool source, @Nullable DeviceStream order) {
    this.source = source;
    this.order = order;
  }

  @Override
  MemoryPool source() {
    return source;
  }

  @Override
  @Nullable DeviceStream order() {
    return order;
  }

  @Override
  void onMade(ArrayView array) {
    add(array::close, array.region().owner::isClosedItself);
  }

  @Override
  void onMade(Scope inner) {
    add(inner, () -> inner.closed);
  }

  /** As {@link Device#newStream()}. */
  public DeviceStream newStream() {
    DeviceStream stream = source.device.newStream();
    add(stream, stream.queue::isClosedItself);
    return stream;
  }

  /** As {@link Device#allocatePinned}. */
  public PinnedBuffer allocatePinned(long byteSize) {
    PinnedBuffer buffer = source.device.allocatePinned(byteSize);
    add(buffer, buffer::isClosed);
    return buffer;
  }

  /**
   * Closes anything else with this scope, such as loaded kernels or a graph, and returns it.
   *
   * @throws IllegalStateException here and in each allocation if the scope is closed, which closes
   *     the newcomer too
   */
  public <R extends AutoCloseable> R own(R resource) {
    add(Objects.requireNonNull(resource, "resource"), () -> false);
    return resource;
  }

  private void add(AutoCloseable resource, BooleanSupplier isClosed) {
    Member member = new Member(resource, isClosed);
    synchronized (members) {
      if (!closed) {
        if (members.size() >= pruneAt) {
          members.removeIf(each -> each.isClosed.getAsBoolean());
          pruneAt = Math.max(FIRST_PRUNE, 2 * members.size());
        }
        members.add(member);
        return;
      }
    }
    closeAll(List.of(member));
    throw new IllegalStateException("The scope is closed. Open another.");
  }

  /** Closes every member without waiting, even if some throw. The first failure is then thrown. */
  @Override
  public void close() {
    List<Member> all;
    synchronized (members) {
      closed = true;
      all = List.copyOf(members);
      members.clear();
    }
    closeAll(all.reversed());
  }

  private static void closeAll(List<Member> members) {
    RuntimeException first = null;
    for (Member member : members) {
      try {
        member.resource.close();
      } catch (Exception e) {
        if (first == null) {
          first =
              e instanceof RuntimeException unchecked
                  ? unchecked
                  : new WarpjarException("Cannot close " + member.resource + ": " + e, e);
        } else if (!first.equals(e)) {
          first.addSuppressed(e);
        }
      }
    }
    if (first != null) {
      throw first;
    }
  }
}
