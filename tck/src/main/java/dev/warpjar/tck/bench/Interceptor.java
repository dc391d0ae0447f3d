package dev.warpjar.tck.bench;

import dev.warpjar.spi.Driver;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.Optional;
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
