package dev.warpjar.examples.tracing;

import dev.warpjar.spi.KernelLaunch;
import java.lang.foreign.MemorySegment;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Passes each call on to a driver, or to one of its features, and reports it in a line. */
record Tracer(Object target, Consumer<String> trace) implements InvocationHandler {
  static <T> T wrap(Class<T> type, Object target, Consumer<String> trace) {
    Class<?>[] interfaces = {type};
    return type.cast(
        Proxy.newProxyInstance(type.getClassLoader(), interfaces, new Tracer(target, trace)));
  }

  @Override
  public @Nullable Object invoke(Object proxy, Method method, Object @Nullable [] arguments)
      throws Throwable {
    Object[] values = arguments == null ? new Object[0] : arguments;
    Object result;
    try {
      result = method.invoke(target, values);
    } catch (InvocationTargetException e) {
      // The driver's own exception goes on unchanged, since Warpjar classifies it by its code.
      Throwable failure = Objects.requireNonNull(e.getCause());
      trace.accept(describe(method, values) + " threw " + failure.getMessage());
      throw failure;
    }
    if (method.getName().equals("feature") && result instanceof Optional<?> feature) {
      return feature.map(found -> wrap((Class<?>) values[0], found, trace));
    }
    // A wait polls until the answer is yes. The noes would drown the rest.
    if (!(method.getName().endsWith("Done") && Boolean.FALSE.equals(result))) {
      trace.accept(describe(method, values) + (result == null ? "" : " = " + describe(result)));
    }
    return result;
  }

  private static String describe(Method method, Object[] arguments) {
    return Stream.of(arguments)
        .map(Tracer::describe)
        .collect(Collectors.joining(", ", method.getName() + "(", ")"));
  }

  private static String describe(Object value) {
    return switch (value) {
      // A KernelLaunch is valid only during its call, so it is read now and never kept.
      case KernelLaunch launch ->
          "%s<<<%s, %s>>>".formatted(launch.signature().name(), launch.grid(), launch.block());
      case Long number -> "0x" + Long.toHexString(number);
      case byte[] image -> image.length + " bytes";
      case MemorySegment pinned -> "pinned 0x" + Long.toHexString(pinned.address());
      default -> value.toString();
    };
  }
}
