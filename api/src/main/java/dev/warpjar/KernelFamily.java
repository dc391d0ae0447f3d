package dev.warpjar;

import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;

/**
 * The instances of one kernel template, which share the signature of their {@code launch}.
 *
 * @param <K> the generated class of the instances
 */
public final class KernelFamily<K extends KernelFamily.Instance> implements Iterable<K> {
  private final List<K> instances;

  /** One instance. Its generated subclass adds {@code launch}. */
  public abstract static class Instance {
    private final String template;
    private final List<String> arguments;

    /** Generated classes call this. */
    protected Instance(String template, String... arguments) {
      this.template = template;
      this.arguments = List.of(arguments);
    }

    /** Returns the kernel, for its attributes and its occupancy. */
    public abstract Kernel kernel();

    /** Returns the template's arguments as C++ spells them, with numbers in decimal. */
    public final List<String> arguments() {
      return arguments;
    }

    /**
     * Returns an argument that is a number, such as a block's size.
     *
     * @throws IllegalArgumentException if it is none that an int holds
     */
    public final int intArgument(int index) {
      try {
        return Integer.parseInt(arguments.get(index));
      } catch (NumberFormatException e) {
        throw new IllegalArgumentException(
            "Argument %d of %s is no int. Count from 0, or use arguments().".formatted(index, this),
            e);
      }
    }

    @Override
    public final String toString() {
      return template + "<" + String.join(", ", arguments) + ">";
    }
  }

  KernelFamily(List<K> instances) {
    this.instances = List.copyOf(instances);
  }

  /** Lists the instances, in the order of their arguments. */
  public List<K> all() {
    return instances;
  }

  @Override
  public Iterator<K> iterator() {
    return instances.iterator();
  }

  /**
   * Finds an instance by its template arguments, as in {@code get("float", 128, true)}. Keep it:
   * this searches.
   *
   * @throws IllegalArgumentException listing the instances, if none has these
   */
  public K get(Object... arguments) {
    List<String> wanted = Stream.of(arguments).map(KernelFamily::spell).toList();
    return instances.stream()
        .filter(each -> each.arguments().stream().map(KernelFamily::spell).toList().equals(wanted))
        .findFirst()
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    "No instance has the arguments %s. Choose from %s, or instantiate it in the source."
                        .formatted(Arrays.toString(arguments), instances)));
  }

  private static String spell(Object argument) {
    return (argument instanceof Enum<?> constant ? constant.name() : argument.toString())
        .replace(" ", "");
  }

  @Override
  public String toString() {
    return instances.toString();
  }
}
