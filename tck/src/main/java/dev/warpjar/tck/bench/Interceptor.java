package dev.warpjar.tck.bench;

import static java.util.stream.Collectors.joining;

import dev.warpjar.spi.Driver;
import java.lang.foreign.MemorySegment;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Parameter;
import java.lang.reflect.Proxy;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Stands between a caller and a driver, and between it and each of the driver's features. */
@FunctionalInterface
public interface Interceptor {
  /** Returns a call's result, or null if it has none. */
  @Nullable Object intercept(Call call);

  /** One call, whose arguments may be changed before it proceeds. */
  final class Call {
    private final Object target;
    private final Method method;
    private final Object[] arguments;

    private Call(Object target, Method method, Object[] arguments) {
      this.target = target;
      this.method = method;
      this.arguments = arguments;
    }

    public String name() {
      return method.getName();
    }

    public Method method() {
      return method;
    }

    public Object argument(int index) {
      return arguments[index];
    }

    public Object lastArgument() {
      return arguments[arguments.length - 1];
    }

    /** Returns an argument that is a handle, an address or a size. */
    public long number(int index) {
      return ((Number) arguments[index]).longValue();
    }

    /** Returns a copy with another argument. */
    public Call with(int index, Object argument) {
      Object[] changed = arguments.clone();
      changed[index] = argument;
      return new Call(target, method, changed);
    }

    /** Returns the call as it would be written, with handles and addresses in hexadecimal. */
    @Override
    public String toString() {
      Parameter[] parameters = method.getParameters();
      return IntStream.range(0, arguments.length)
          .mapToObj(i -> parameters[i].getName() + "=" + show(arguments[i]))
          .collect(joining(", ", CallLog.nameOf(method) + "(", ")"));
    }

    private static String show(Object argument) {
      return switch (argument) {
        case Long number when number < 0 || number > 1L << 36 -> "0x" + Long.toHexString(number);
        case byte[] image -> image.length + " bytes";
        case MemorySegment pinned -> pinned.byteSize() + " bytes";
        case String name when name.length() > 80 -> name.substring(0, 80) + "...";
        default -> String.valueOf(argument);
      };
    }

    /** Makes the call on the driver. */
    public @Nullable Object proceed() {
      try {
        return method.invoke(target, arguments);
      } catch (ReflectiveOperationException e) {
        switch (e.getCause()) {
          case RuntimeException cause -> throw cause;
          case Error cause -> throw cause;
          case null, default -> throw new IllegalStateException(e);
        }
      }
    }
  }

  /** Returns a driver whose calls all come here first. */
  default Driver around(Driver driver) {
    return around(Driver.class, driver);
  }

  private <T> T around(Class<T> type, Object target) {
    InvocationHandler handler =
        (_, method, arguments) -> {
          Call call = new Call(target, method, arguments == null ? new Object[0] : arguments);
          Object result = intercept(call);
          return call.name().equals("feature") && result instanceof Optional<?> feature
              ? feature.map(found -> around((Class<?>) call.argument(0), found))
              : result;
        };
    return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, handler));
  }
}
