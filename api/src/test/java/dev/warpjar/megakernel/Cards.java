package dev.warpjar.megakernel;

import dev.warpjar.model.DeviceCaps;
import dev.warpjar.model.DeviceFeature;
import dev.warpjar.ptx.ComputeCapability;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;

/** Descriptions of cards, and planners for them, with no device behind. */
final class Cards {
  private Cards() {}

  /** Returns an H100 on which some methods, given by name, answer otherwise. */
  static DeviceCaps h100(Map<String, Object> changes) {
    Map<String, Object> answers = new HashMap<>();
    answers.put("name", "Card");
    answers.put("uuid", UUID.randomUUID());
    answers.put("capability", new ComputeCapability(9, 0));
    answers.put("warpSize", 32);
    answers.put("maxThreadsPerBlock", 1024);
    answers.put("multiprocessorCount", 132);
    answers.put("maxThreadsPerMultiprocessor", 2048);
    answers.put("features", Set.of(DeviceFeature.values()));
    answers.putAll(changes);
    InvocationHandler handler =
        (proxy, method, arguments) ->
            method.isDefault()
                ? InvocationHandler.invokeDefault(proxy, method, arguments)
                : answers.get(method.getName());
    return (DeviceCaps)
        Proxy.newProxyInstance(
            Cards.class.getClassLoader(), new Class<?>[] {DeviceCaps.class}, handler);
  }

  static PhaseGraph twoPhases(boolean votes) {
    MegakernelBindingV1 binding = new MegakernelBindingV1("loop", 512);
    binding.phase("forth", "", List.of(), List.of());
    binding.phase("back", "", List.of("forth"), List.of());
    if (votes) {
      binding.condition(false, List.of());
    }
    return binding.graph();
  }

  static Planner planner(PhaseGraph graph, Map<String, Object> changes) {
    return new Planner(
        graph, new Capacity(h100(changes), 512, 4, 4), "hash", _ -> Optional.empty());
  }
}
