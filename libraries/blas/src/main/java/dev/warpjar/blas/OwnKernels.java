package dev.warpjar.blas;

import dev.warpjar.Device;
import dev.warpjar.blas.kernels.Hopper;
import dev.warpjar.blas.kernels.Products;
import dev.warpjar.model.DeviceCaps;
import dev.warpjar.model.DeviceFeature;
import dev.warpjar.model.ModuleLoadException;
import dev.warpjar.model.WarpjarException;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Warpjar's own kernels on one device. Each area is loaded when a product first needs it. */
final class OwnKernels {
  private final Device device;
  private final Predicate<HopperSchedule> allowed;
  private @Nullable Products products;
  private @Nullable Hopper hopper;
  private String whyNotHopper = "";
  private @Nullable List<HopperSchedule> schedules;

  /** Takes the fastest of the schedules that are allowed. */
  OwnKernels(Device device, Predicate<HopperSchedule> allowed) {
    this.device = device;
    this.allowed = allowed;
  }

  /** Plans a product that has something to multiply. */
  synchronized Plan fastest(PlanKey key, TensorMapCache maps, String why) {
    int multiprocessors = device.caps().multiprocessorCount();
    Optional<HopperSchedule> best =
        (HopperPlan.canMultiply(key) ? schedules() : List.<HopperSchedule>of())
            .stream()
                .filter(it -> it.suits(key) && allowed.test(it))
                .min(Comparator.comparingDouble(it -> it.nanos(key, multiprocessors)));
    return best.isPresent() && hopper != null
        ? new HopperPlan(hopper, best.get(), key, maps, why)
        : new KernelPlan(products(), key, true, why + whyNotHopper);
  }

  synchronized Products products() {
    if (products == null) {
      products = Products.load(device);
    }
    return products;
  }

  private List<HopperSchedule> schedules() {
    if (schedules == null) {
      hopper = loadHopper();
      schedules = hopper == null ? List.of() : HopperSchedule.all(hopper);
    }
    return schedules;
  }

  private @Nullable Hopper loadHopper() {
    DeviceCaps caps = device.caps();
    if (caps.capability().major() != 9
        || !caps.supports(DeviceFeature.TENSOR_MAPS)
        || !caps.supports(DeviceFeature.CLUSTER_OCCUPANCY)) {
      return null;
    }
    try {
      return Hopper.load(device);
    } catch (WarpjarException e) {
      if (!(e instanceof ModuleLoadException)) {
        Refusal.rethrowUnlessTheLibraryFailed(e);
      }
      // Most likely a tier limit rules it out.
      whyNotHopper = "; " + String.valueOf(e.getMessage()).lines().findFirst().orElse("");
      return null;
    }
  }

  synchronized void close() {
    if (products != null) {
      products.close();
    }
    if (hopper != null) {
      hopper.close();
    }
  }
}
