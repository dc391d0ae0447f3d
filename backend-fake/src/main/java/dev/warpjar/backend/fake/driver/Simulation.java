package dev.warpjar.backend.fake.driver;

import dev.warpjar.backend.fake.check.UnwrittenElements;
import dev.warpjar.ptx.manifest.AreaUsage;
import dev.warpjar.spi.ReuseChecks;
import dev.warpjar.spi.RowCopies;
import dev.warpjar.spi.simulation.Simulator;
import java.util.Objects;

/** Takes what the api tells a simulator and no driver. */
record Simulation(FakeDriver driver, boolean isStrict) implements Simulator {
  @Override
  public void describe(long context, long module, AreaUsage usage) {
    driver.find(context, module, FakeModule.class, FakeModule.LOAD).usage = usage;
  }

  @Override
  public void checkDownload(
      long context, long stream, long address, RowCopies.Shape rows, int elementBytes) {
    String call = "cuMemcpyDtoHAsync";
    var check = new UnwrittenElements(address, rows, elementBytes);
    if (stream == ReuseChecks.AT_ONCE) {
      check.report(driver.usable(context, call).machine);
    } else {
      driver.enqueue(
          context,
          stream,
          call,
          Command.of(UnwrittenElements.COMMAND, (machine, _) -> check.report(machine)));
    }
  }

  @Override
  public void presetZeros(long address) {
    Objects.requireNonNull(driver.addresses.near(address), "no array has that address")
        .presetZeros();
  }
}
