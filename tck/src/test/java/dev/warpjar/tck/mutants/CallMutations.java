package dev.warpjar.tck.mutants;

import dev.warpjar.model.DriverCodes;
import dev.warpjar.model.DriverException;
import dev.warpjar.tck.bench.Interceptor.Call;
import java.lang.foreign.MemorySegment;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;

/** Calls that are skipped, lose their errors, or read their arguments at the wrong time. */
final class CallMutations {
  /** The two kinds of error. */
  enum Loss {
    FAULTS,
    REFUSALS;

    static Loss of(DriverException e) {
      return DriverCodes.isFatal(e.code()) ? FAULTS : REFUSALS;
    }
  }

  private CallMutations() {}

  static List<Mutant> of(Method method) {
    List<Mutant> mutants = new ArrayList<>();
    mutants.add(Mutant.of(method, "skipped", _ -> nothing(method)));
    for (Loss loss : Loss.values()) {
      String what = "loses " + loss.name().toLowerCase(Locale.ROOT);
      mutants.add(Mutant.of(method, what, call -> losing(call, loss)).triggeredBy(loss));
    }
    for (Slot<Call> slot : Slot.ofArguments(method)) {
      if (slot.name().startsWith("launch.")) {
        mutants.add(readLate(method, slot));
      } else if (slot.type() == byte[].class) {
        mutants.add(keptBytes(method, slot));
      } else if (slot.type() == MemorySegment.class) {
        mutants.add(readAtOnce(method, slot));
      }
    }
    return mutants;
  }

  private static Object losing(Call call, Loss loss) {
    try {
      return call.proceed();
    } catch (DriverException e) {
      if (Loss.of(e) != loss) {
        throw e;
      }
      return nothing(call.method());
    }
  }

  private static Object nothing(Method method) {
    return switch (method.getReturnType().getSimpleName()) {
      case "long" -> Long.valueOf(0);
      case "int" -> Integer.valueOf(0);
      case "float" -> Float.valueOf(0);
      case "boolean" -> false;
      case "Optional" -> Optional.empty();
      case "OptionalLong" -> OptionalLong.empty();
      default -> null;
    };
  }

  /** Puts a launch off until the next call, with a copy of all but one part of it. */
  private static Mutant readLate(Method method, Slot<Call> slot) {
    return new Mutant(
        method,
        slot.name() + " kept past the call",
        null,
        _ -> {
          Queue<Runnable> deferred = new ConcurrentLinkedQueue<>();
          return call -> {
            for (Runnable launch = deferred.poll(); launch != null; launch = deferred.poll()) {
              launch.run();
            }
            if (!call.method().equals(method)) {
              return call.proceed();
            }
            Call copy = slot.write(call, slot.read(call));
            deferred.add(() -> slot.write(copy, slot.read(call)).proceed());
            return null;
          };
        });
  }

  /** A call with an answer cannot be put off, so this fails as soon as the bytes have changed. */
  private static Mutant keptBytes(Method method, Slot<Call> slot) {
    return new Mutant(
        method,
        slot.name() + " kept past the call",
        null,
        _ -> {
          AtomicReference<BooleanSupplier> unchanged = new AtomicReference<>(() -> true);
          return call -> {
            if (!unchanged.getAndSet(() -> true).getAsBoolean()) {
              throw new DriverException(DriverCodes.INVALID_VALUE, method.getName(), "");
            }
            if (call.method().equals(method) && slot.read(call) instanceof byte[] bytes) {
              byte[] copy = bytes.clone();
              unchanged.set(() -> Arrays.equals(bytes, copy));
            }
            return call.proceed();
          };
        });
  }

  /** Pinned memory must be kept, so here the mistake is to work on a copy. */
  private static Mutant readAtOnce(Method method, Slot<Call> slot) {
    return new Mutant(
        method,
        slot.name() + " copied during the call",
        null,
        sound ->
            call -> {
              if (!call.method().equals(method)) {
                return call.proceed();
              }
              MemorySegment pinned = (MemorySegment) slot.read(call);
              return slot.write(
                      call,
                      sound.allocatePinned(call.number(0), pinned.byteSize()).copyFrom(pinned))
                  .proceed();
            });
  }
}
