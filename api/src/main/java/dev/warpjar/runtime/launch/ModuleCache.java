package dev.warpjar.runtime.launch;

import dev.warpjar.area.KernelArea;
import dev.warpjar.area.ModuleRequest;
import dev.warpjar.model.DriverException;
import dev.warpjar.model.ModuleLoadException;
import dev.warpjar.ptx.PtxTier;
import dev.warpjar.ptx.manifest.AreaUsage;
import dev.warpjar.runtime.context.Context;
import dev.warpjar.runtime.context.Events;
import dev.warpjar.runtime.context.Log;
import dev.warpjar.runtime.stream.Streams;
import dev.warpjar.spi.simulation.Simulator;
import dev.warpjar.spi.toolkit.LongCalls;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A device's loaded modules. Each is loaded once, and unloaded when its last holder lets go. */
public final class ModuleCache {
  private final Streams streams;
  private final Context context;
  private final RequestChoice choice;

  // Guards itself and each slot's count. A slot's own monitor is held while it loads, so that one
  // slow JIT compilation holds up only those who need it.
  private final Map<ModuleRequest<?>, Slot> slots = new HashMap<>();

  private static final class Slot {
    int holders;
    volatile @Nullable LoadedModule module;
  }

  public ModuleCache(Streams streams, Optional<PtxTier> tierLimit, boolean forcesJit) {
    this.streams = streams;
    this.context = streams.context;
    this.choice = new RequestChoice(context, tierLimit, forcesJit);
  }

  /** Returns the area's module, which the caller holds until {@link #release}. */
  public LoadedModule acquire(KernelArea area) {
    context.checkUsable();
    ModuleRequest<?> request = choice.choose(area);
    Slot slot;
    synchronized (slots) {
      slot = slots.computeIfAbsent(request, _ -> new Slot());
      slot.holders++;
    }
    try {
      synchronized (slot) {
        LoadedModule module = slot.module;
        if (module == null) {
          module = load(request);
          slot.module = module;
        }
        return module;
      }
    } catch (RuntimeException | Error e) {
      release(request);
      throw e;
    }
  }

  public void release(ModuleRequest<?> request) {
    LoadedModule unused = null;
    synchronized (slots) {
      Slot slot = slots.get(request);
      if (slot != null && --slot.holders == 0) {
        slots.remove(request);
        unused = slot.module;
      }
    }
    if (unused != null) {
      unused.close();
    }
  }

  private LoadedModule load(ModuleRequest<?> request) {
    byte[] bytes = request.read();
    byte[] image = request.cubin().isPresent() ? bytes : Arrays.copyOf(bytes, bytes.length + 1);
    var kernels = request.area().kernels();
    Simulator simulator = context.simulator;
    AreaUsage usage = simulator == null ? AreaUsage.NONE : choice.usageOf(request);
    Events.Span span = Events.beginLoad();
    try {
      LoadedModule module =
          context.call(
              () -> {
                long handle = LongCalls.get(() -> context.driver.loadModule(context.handle, image));
                if (simulator != null && !usage.kernels().isEmpty()) {
                  simulator.describe(context.handle, handle, usage);
                }
                return context.resources.add(new LoadedModule(streams, request, kernels, handle));
              });
      Events.endLoad(span, context, request, bytes.length);
      Log.debug(() -> "Loaded " + request + " on " + context.caps);
      return module;
    } catch (DriverException e) {
      if (!Context.isUnexplained(e)) {
        throw e;
      }
      throw new ModuleLoadException(
          context.caps.name() + " refused " + request + ". " + choice.remedy(request, e.code()), e);
    }
  }
}
