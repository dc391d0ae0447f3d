package dev.warpjar.tck.mutants;

import dev.warpjar.tck.bench.Interceptor.Call;
import java.lang.foreign.MemorySegment;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.UnaryOperator;

/** Arguments and answers that are cut short, dropped, swapped or taken for others. */
final class ValueMutations {
  private static final String CUT = "cut short";
  private static final String DROPPED = "dropped";

  private ValueMutations() {}

  static List<Mutant> of(Method method) {
    List<Mutant> mutants = new ArrayList<>();
    List<Slot<Call>> arguments = Slot.ofArguments(method);
    mistakes(arguments)
        .forEach(
            (what, edit) ->
                mutants.add(Mutant.of(method, what, call -> edit.apply(call).proceed())));
    mistakes(Slot.ofAnswer(method))
        .forEach(
            (what, edit) ->
                mutants.add(Mutant.of(method, what, call -> edit.apply(call.proceed()))));
    for (Slot<Call> slot : arguments) {
      if (slot.type().isEnum()) {
        mutants.addAll(mixUps(method, slot));
      } else if (slot.name().toLowerCase(Locale.ROOT).endsWith("context")) {
        mutants.add(inFirstDevice(method, slot));
      }
    }
    return mutants;
  }

  private static <H> Map<String, UnaryOperator<H>> mistakes(List<Slot<H>> slots) {
    Map<String, UnaryOperator<H>> mistakes = new LinkedHashMap<>();
    Slot<H> previous = null;
    for (Slot<H> slot : slots) {
      edits(slot)
          .forEach(
              (what, edit) ->
                  mistakes.put(
                      slot.name() + " " + what,
                      holder -> slot.write(holder, edit.apply(slot.read(holder)))));
      Slot<H> left = previous;
      if (left != null && (left.type() == slot.type() || (left.isInteger() && slot.isInteger()))) {
        mistakes.put(
            left.name() + " swapped with " + slot.name(),
            holder -> left.write(slot.write(holder, left.read(holder)), slot.read(holder)));
      }
      previous = slot.isInteger() || slot.type() == String.class ? slot : previous;
    }
    return mistakes;
  }

  private static Map<String, UnaryOperator<Object>> edits(Slot<?> slot) {
    Class<?> type = slot.type();
    if (type.isEnum()) {
      return Map.of();
    }
    int absent = slot.name().matches(".*\\.[xyz]") ? 1 : 0;
    return new TreeMap<>(
        switch (type.getSimpleName()) {
          case "long" -> edits(Long.class, value -> value & 0xFFFF_FFFFL, 0L);
          case "int" -> edits(Integer.class, value -> value & 0xFFFF, absent);
          case "float" -> edits(Float.class, value -> (float) value.intValue(), 0f);
          case "boolean" -> Map.of(DROPPED, _ -> false, "always true", _ -> true);
          case "String" ->
              edits(String.class, value -> value.substring(0, Math.min(value.length(), 255)), "");
          case "byte[]" ->
              edits(
                  byte[].class,
                  value -> Arrays.copyOf(value, Math.min(value.length, 0xFFFF)),
                  new byte[0]);
          case "long[]" ->
              Map.of(
                  CUT,
                  values ->
                      Arrays.stream((long[]) values).map(value -> value & 0xFFFF_FFFFL).toArray(),
                  DROPPED,
                  values -> new long[((long[]) values).length]);
          case "MemorySegment" ->
              edits(
                  MemorySegment.class,
                  value -> value.asSlice(0, value.byteSize() & 0xFFFF_FFFFL),
                  MemorySegment.NULL);
          case "OptionalLong" ->
              edits(
                  OptionalLong.class,
                  value -> OptionalLong.of(value.getAsLong() & 0xFFFF_FFFFL),
                  OptionalLong.of(0));
          case "UUID" ->
              edits(
                  UUID.class, value -> new UUID(value.getMostSignificantBits(), 0), new UUID(0, 0));
          case "List" ->
              Map.of(
                  CUT, values -> eachArgument(values, value -> value.asSlice(value.byteSize() / 2)),
                  DROPPED, values -> eachArgument(values, value -> value));
          case "void", "Class", "Optional" -> Map.of();
          default ->
              throw new AssertionError(
                  "Say here how a " + type + " goes wrong, for " + slot.name());
        });
  }

  private static <T> Map<String, UnaryOperator<Object>> edits(
      Class<T> type, UnaryOperator<T> cut, T nothing) {
    return Map.of(CUT, value -> cut.apply(type.cast(value)), DROPPED, _ -> nothing);
  }

  /** Zeroes a part of each argument of a launch. They are a copy. */
  private static Object eachArgument(Object values, UnaryOperator<MemorySegment> lost) {
    ((List<?>) values).forEach(value -> lost.apply((MemorySegment) value).fill((byte) 0));
    return values;
  }

  private static List<Mutant> mixUps(Method method, Slot<Call> slot) {
    List<Mutant> mutants = new ArrayList<>();
    for (Object asked : slot.type().getEnumConstants()) {
      for (Object other : slot.type().getEnumConstants()) {
        if (!asked.equals(other)) {
          Mutant mutant =
              Mutant.of(
                  method,
                  asked + " taken for " + other,
                  call ->
                      (slot.read(call).equals(asked) ? slot.write(call, other) : call).proceed());
          mutants.add(mutant.triggeredBy((Enum<?>) asked));
        }
      }
    }
    return mutants;
  }

  private static Mutant inFirstDevice(Method method, Slot<Call> slot) {
    return new Mutant(
        method,
        slot.name() + " is always the first device's",
        null,
        sound ->
            call -> {
              if (!call.method().equals(method)) {
                return call.proceed();
              }
              long first = sound.retainContext(0);
              sound.releaseContext(0);
              return slot.write(call, first).proceed();
            });
  }
}
