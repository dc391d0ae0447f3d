package dev.warpjar.tck.mutants;

import dev.warpjar.spi.Backend;
import dev.warpjar.spi.Driver;
import dev.warpjar.spi.KernelLaunch;
import dev.warpjar.spi.Probe;
import dev.warpjar.tck.bench.CallLog;
import dev.warpjar.tck.bench.Interceptor;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.module.ModuleReader;
import java.lang.module.ModuleReference;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * One mechanical mistake in one method of the SPI.
 *
 * @param trigger the constant that a call must pass, or the kind of error that it must get, for the
 *     mistake to show, or null
 * @param change is given the sound driver, and then sees every call
 */
public record Mutant(
    Method method, String what, Enum<?> trigger, Function<Driver, Interceptor> change) {
  /** Describes a mistake that needs to see only its own method's calls. */
  static Mutant of(Method method, String what, Interceptor mistake) {
    return new Mutant(
        method,
        what,
        null,
        _ -> call -> call.method().equals(method) ? mistake.intercept(call) : call.proceed());
  }

  /** Lists the mutants of every method of {@code Driver} and of each feature. */
  public static List<Mutant> all() {
    return spiMethods()
        .flatMap(
            method ->
                Stream.of(
                    ValueMutations.of(method),
                    CallMutations.of(method),
                    StreamMutations.of(method)))
        .flatMap(List::stream)
        .toList();
  }

  private static Stream<Method> spiMethods() {
    Set<Class<?>> others = Set.of(Backend.class, Probe.class, KernelLaunch.class);
    Module api = Driver.class.getModule();
    ModuleReference module =
        api.getLayer().configuration().findModule(api.getName()).orElseThrow().reference();
    try (ModuleReader files = module.open();
        Stream<String> names = files.list()) {
      return names
          .filter(name -> name.matches("dev/warpjar/spi/\\w+\\.class"))
          .<Class<?>>map(name -> Class.forName(api, name.replace(".class", "").replace('/', '.')))
          .filter(type -> type.isInterface() && !others.contains(type))
          .flatMap(type -> Stream.of(type.getDeclaredMethods()))
          .filter(
              method ->
                  Modifier.isPublic(method.getModifiers())
                      && !Modifier.isStatic(method.getModifiers()))
          .sorted(Comparator.comparing(CallLog::nameOf))
          .toList()
          .stream();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  Mutant triggeredBy(Enum<?> constant) {
    return new Mutant(method, what, constant, change);
  }

  /** Returns the driver with this mistake. */
  public Driver applyTo(Driver sound) {
    return change.apply(sound).around(sound);
  }

  @Override
  public String toString() {
    return CallLog.nameOf(method) + ": " + what;
  }
}
