package dev.warpjar.tck.reference;

import dev.warpjar.ptx.CudaVersion;
import dev.warpjar.spi.DeviceAttribute;
import dev.warpjar.spi.Driver;
import dev.warpjar.tck.bench.Interceptor;
import dev.warpjar.tck.bench.Interceptor.Call;
import dev.warpjar.tck.bench.Witness;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;

/** Answers for the fake as libcuda does for a GPU. It watches the calls, to count contexts. */
final class SimulatedWitness implements Witness, Interceptor {
  private static final long FOREIGN_CONTEXT = -2;

  private final Driver fake;
  private final Map<Long, Integer> priorities;
  private final Map<Long, Integer> holders = new ConcurrentHashMap<>();
  private final Map<Thread, Long> current = new ConcurrentHashMap<>();

  SimulatedWitness(Driver fake, Map<Long, Integer> priorities) {
    this.fake = fake;
    this.priorities = priorities;
  }

  @Override
  public Object intercept(Call call) {
    Object result = call.proceed();
    if (call.name().endsWith("Context")) {
      holders.merge(call.number(0), call.name().equals("retainContext") ? 1 : -1, Integer::sum);
    }
    return result;
  }

  @Override
  public long currentContext() {
    return current.getOrDefault(Thread.currentThread(), 0L);
  }

  @Override
  public void setCurrentContext(long context) {
    current.put(Thread.currentThread(), context);
  }

  @Override
  public long primaryContext(int ordinal) {
    return fake.retainContext(ordinal);
  }

  @Override
  public boolean isPrimaryHeld(int ordinal) {
    return holders.getOrDefault((long) ordinal, 0) > 0;
  }

  @Override
  public void inForeignContext(Runnable task) {
    setCurrentContext(FOREIGN_CONTEXT);
    task.run();
  }

  @Override
  public CudaVersion version() {
    return fake.version();
  }

  @Override
  public int deviceCount() {
    return fake.deviceCount();
  }

  @Override
  public String deviceName(int ordinal) {
    return fake.deviceName(ordinal);
  }

  @Override
  public UUID deviceUuid(int ordinal) {
    return fake.deviceUuid(ordinal);
  }

  @Override
  public long deviceMemoryBytes(int ordinal) {
    return fake.deviceMemoryBytes(ordinal);
  }

  @Override
  public int deviceAttribute(int ordinal, DeviceAttribute attribute) {
    return fake.deviceAttribute(ordinal, attribute);
  }

  @Override
  public int greatestPriority(long context) {
    return -1;
  }

  @Override
  public int priorityOf(long context, long stream) {
    return priorities.getOrDefault(stream, 0);
  }
}
