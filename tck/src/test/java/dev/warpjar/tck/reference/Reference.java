package dev.warpjar.tck.reference;

import dev.warpjar.fake.DeviceProfile;
import dev.warpjar.fake.FakeBackend;
import dev.warpjar.ptx.ComputeCapability;
import dev.warpjar.spi.Driver;
import dev.warpjar.spi.Probe;
import dev.warpjar.tck.bench.Interceptor;
import dev.warpjar.tck.bench.Witness;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/**
 * A backend that keeps every rule, has every feature, and is as unforgiving as a driver may be: the
 * fake with two unlike GPUs, and what it lacks added. It is what defects and mutants break.
 */
public final class Reference {
  private final Map<Long, Integer> priorities = new ConcurrentHashMap<>();
  private final Driver driver;
  private final SimulatedWitness witness;

  public Reference() {
    FakeBackend backend =
        FakeBackend.builder()
            .devices(2)
            .profile(DeviceProfile.H100)
            .profile(
                1,
                DeviceProfile.RTX_5090
                    .withCapability(new ComputeCapability(10, 3))
                    .withMemoryBytes(96L << 30))
            .checks(false)
            .threads(1)
            .build();
    Driver fake = ((Probe.Ready) backend.probe()).driver();

    List<Object> added = List.of(new AddedFeatures(fake, priorities));
    Interceptor extended =
        call ->
            call.name().equals("feature") && call.proceed().equals(Optional.empty())
                ? added.stream().filter(((Class<?>) call.argument(0))::isInstance).findAny()
                : call.proceed();
    witness = new SimulatedWitness(fake, priorities);
    driver =
        witness.around(
            new Ownership(fake).around(new KeptMemory(fake).around(extended.around(fake))));
  }

  public Driver driver() {
    return driver;
  }

  /** Stands in for NVIDIA's driver. */
  public Witness witness() {
    return witness;
  }
}
