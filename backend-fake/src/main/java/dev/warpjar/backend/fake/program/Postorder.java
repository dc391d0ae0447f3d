package dev.warpjar.backend.fake.program;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/** A depth-first walk that needs no stack of the JVM's, however long the paths are. */
public final class Postorder {
  private record Visit<T>(T node, Iterator<T> rest) {}

  private Postorder() {}

  /** Lists what the root leads to, each node after those it leads to unless they form a cycle. */
  public static <T> List<T> of(T root, Function<T, ? extends Collection<T>> successors) {
    List<T> order = new ArrayList<>();
    Set<T> seen = new HashSet<>(List.of(root));
    Deque<Visit<T>> path = new ArrayDeque<>();
    path.push(new Visit<>(root, successors.apply(root).iterator()));
    while (!path.isEmpty()) {
      if (!path.getFirst().rest.hasNext()) {
        order.add(path.pop().node);
        continue;
      }
      T next = path.getFirst().rest.next();
      if (seen.add(next)) {
        path.push(new Visit<>(next, successors.apply(next).iterator()));
      }
    }
    return order;
  }
}
