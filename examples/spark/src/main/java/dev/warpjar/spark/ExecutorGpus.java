package dev.warpjar.spark;

import dev.warpjar.Device;
import dev.warpjar.DeviceOptions;
import dev.warpjar.examples.knn.Fvecs;
import dev.warpjar.examples.knn.NearestNeighbours;
import dev.warpjar.examples.knn.Neighbours;
import dev.warpjar.model.DeviceFaultException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.spark.SparkEnv;
import org.apache.spark.TaskContext;
import org.apache.spark.resource.ResourceInformation;

/**
 * An executor's GPUs. The first task to be given one opens it, for as long as the process lives.
 */
final class ExecutorGpus {
  /** Spark quotes this in the lost executor's reason, and has no meaning of its own for it. */
  static final int FAULT_EXIT_CODE = 70;

  private static final long MAX_BYTES_PER_SEARCH = 2L << 30;
  private static final String UNASSIGNED = "";
  private static final Map<String, NearestNeighbours> BY_ADDRESS = new ConcurrentHashMap<>();

  private ExecutorGpus() {}

  /**
   * Searches on the running task's GPU.
   *
   * @param share the part of that GPU which one task may count on
   */
  static Neighbours search(Fvecs base, Fvecs queries, int k, double share) {
    ResourceInformation assigned = TaskContext.get().resourcesJMap().get("gpu");
    String address = assigned == null ? UNASSIGNED : assigned.addresses()[0];
    try {
      return BY_ADDRESS
          .computeIfAbsent(address, _ -> open(address, share))
          .search(base, queries, k, _ -> {});
    } catch (DeviceFaultException fault) {
      // The listener may be slower. Were the task to fail first, Spark could retry it here.
      endExecutor(fault);
      throw fault;
    }
  }

  private static NearestNeighbours open(String address, double share) {
    Device gpu = Device.open(optionsFor(address));
    try {
      gpu.onFault(ExecutorGpus::endExecutor);
      long bytes = (long) ((double) gpu.freeMemoryBytes() * share / 2);
      return new NearestNeighbours(gpu, Math.min(bytes, MAX_BYTES_PER_SEARCH));
    } catch (RuntimeException e) {
      gpu.close();
      throw e;
    }
  }

  static DeviceOptions optionsFor(String address) {
    if (address.equals(UNASSIGNED)) {
      return DeviceOptions.DEFAULT;
    }
    try {
      return DeviceOptions.DEFAULT.withDevice(address);
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(
          "Spark assigned the GPU '%s'. Make the discovery script print ordinals or UUIDs."
              .formatted(address),
          e);
    }
  }

  /** CUDA cannot recover within a process. In local mode there is no other, so the job fails. */
  private static void endExecutor(DeviceFaultException fault) {
    if (!SparkEnv.get().executorId().equals("driver")) {
      System.err.println("knn: ending this executor, whose GPU has faulted. " + fault.getMessage());
      // Not exit: while shutdown hooks ran, Spark would still send tasks here.
      Runtime.getRuntime().halt(FAULT_EXIT_CODE);
    }
  }
}
