package dev.warpjar.tck.rules;

import java.util.List;

/** The specification's table of contents. */
public final class Sections {
  /** The classes that hold the rules, in the order of their numbers. */
  public static final List<Class<?>> ALL =
      List.of(
          DiscoveryRules.class,
          DeviceRules.class,
          LimitRules.class,
          ModuleRules.class,
          AttributeRules.class,
          ArgumentRules.class,
          LaunchRules.class,
          MemoryRules.class,
          SizeRules.class,
          ReuseRules.class,
          OrderRules.class,
          EventRules.class,
          ThreadRules.class,
          LifetimeRules.class,
          LeakRules.class,
          ErrorRules.class,
          FaultRules.class,
          PoolRules.class,
          AsynchronyRules.class,
          GraphRules.class,
          CopyRules.class,
          InteropRules.class,
          MegakernelRules.class,
          StoredArrayRules.class,
          TensorMapRules.class,
          OverlapRules.class);

  private Sections() {}
}
