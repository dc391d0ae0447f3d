package dev.warpjar.runtime.graph;

import dev.warpjar.runtime.context.Log;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The warning for a call that lacks its stream inside a recording. It comes once for each place.
 */
final class StrayWork {
  private static final Set<String> WARNED = ConcurrentHashMap.newKeySet();

  /** A generated method and its caller, or the caller and the one above. */
  private static final int FRAMES_NAMED = 2;

  /** The classes between a user's call and its stream, wherever a shaded jar has put them. */
  private static final Pattern OWN_CLASS =
      Pattern.compile(
          "warpjar\\.(runtime\\.|(BindingV1|Kernel|Device(Array|Rows|Stream|Graph))(\\$|$))");

  private StrayWork() {}

  static void warn() {
    List<StackWalker.StackFrame> frames = StackWalker.getInstance().walk(Stream::toList);
    int first = 1;
    while (first < frames.size() - 1 && isOwn(frames.get(first))) {
      first++;
    }
    StackWalker.StackFrame called = frames.get(first - 1);
    String type = called.getClassName().substring(called.getClassName().lastIndexOf('.') + 1);
    String call =
        type.replace('$', '.')
            + "."
            + called.getMethodName()
            + frames.stream()
                .skip(first)
                .limit(FRAMES_NAMED)
                .map(frame -> "\n\tat " + frame)
                .collect(Collectors.joining());
    if (WARNED.add(call)) {
      Log.warn(
          "While a graph was recorded on another stream, this call went to the default stream. It"
              + " ran at once, and is not in the graph. Name the recorded stream, as with"
              + " Launch.on(stream): "
              + call);
    }
  }

  private static boolean isOwn(StackWalker.StackFrame frame) {
    return OWN_CLASS.matcher(frame.getClassName()).find();
  }
}
