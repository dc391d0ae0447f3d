package dev.warpjar.tck.mutants;

import dev.warpjar.model.DriverCodes;
import dev.warpjar.model.DriverException;
import dev.warpjar.ptx.KernelSignature;
import dev.warpjar.spi.KernelLaunch;
import dev.warpjar.tck.bench.Interceptor.Call;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Parameter;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * One plain value within a call or its answer. A record has a slot for each of its components.
 *
 * @param <H> what holds the value
 */
record Slot<H>(
    String name, Class<?> type, Function<H, Object> reader, BiFunction<H, Object, H> writer) {
  /** Lists the slots of a method's arguments, in their order. */
  static List<Slot<Call>> ofArguments(Method method) {
    List<Slot<Call>> slots = new ArrayList<>();
    for (Parameter parameter : method.getParameters()) {
      int index = List.of(method.getParameters()).indexOf(parameter);
      slots.addAll(
          parameter.getType() == KernelLaunch.class
              ? new Slot<Call>(
                      parameter.getName(),
                      AlteredLaunch.class,
                      call -> AlteredLaunch.of((KernelLaunch) call.argument(index)),
                      (call, value) -> call.with(index, value))
                  .flattened()
              : new Slot<Call>(
                      parameter.getName(),
                      parameter.getType(),
                      call -> call.argument(index),
                      (call, value) -> call.with(index, value))
                  .flattened());
    }
    return slots;
  }

  static List<Slot<Object>> ofAnswer(Method method) {
    return new Slot<Object>("answer", method.getReturnType(), answer -> answer, (_, value) -> value)
        .flattened();
  }

  private List<Slot<H>> flattened() {
    if (type == KernelSignature.class) {
      return List.of(); // It describes the arguments, and reaches no device.
    }
    return type.isRecord()
        ? Stream.of(type.getRecordComponents())
            .flatMap(part -> component(part).flattened().stream())
            .toList()
        : List.of(this);
  }

  private Slot<H> component(RecordComponent part) {
    return new Slot<>(
        name + "." + part.getName(),
        part.getType(),
        holder -> valueOf(part, read(holder)),
        (holder, value) -> write(holder, replaced(read(holder), part.getName(), value)));
  }

  private Object replaced(Object whole, String part, Object value) {
    Object[] parts =
        Stream.of(type.getRecordComponents())
            .map(each -> each.getName().equals(part) ? value : valueOf(each, whole))
            .toArray();
    Class<?>[] types =
        Stream.of(type.getRecordComponents())
            .map(RecordComponent::getType)
            .toArray(Class<?>[]::new);
    try {
      return type.getDeclaredConstructor(types).newInstance(parts);
    } catch (InvocationTargetException invalid) {
      throw new DriverException(DriverCodes.INVALID_VALUE, name, invalid.getCause().toString());
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(name, e);
    }
  }

  private static Object valueOf(RecordComponent part, Object whole) {
    try {
      return part.getAccessor().invoke(whole);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(part.getName(), e);
    }
  }

  boolean isInteger() {
    return type == int.class || type == long.class;
  }

  Object read(H holder) {
    return reader.apply(holder);
  }

  /** Converts an integer to this slot's width, as C would. */
  H write(H holder, Object value) {
    if (type == int.class) {
      return writer.apply(holder, ((Number) value).intValue());
    }
    return writer.apply(holder, type == long.class ? (Object) ((Number) value).longValue() : value);
  }
}
