package dev.warpjar.fake;

import static dev.warpjar.fake.DriverFixture.INCREMENT;
import static dev.warpjar.fake.DriverFixture.assertRefused;
import static dev.warpjar.model.DriverCodes.ILLEGAL_ADDRESS;
import static dev.warpjar.model.DriverCodes.INVALID_VALUE;
import static dev.warpjar.model.DriverCodes.OUT_OF_MEMORY;
import static dev.warpjar.spi.ReuseChecks.AT_ONCE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.warpjar.fake.Finding.Kind;
import dev.warpjar.spi.MemoryPools;
import dev.warpjar.spi.ReuseChecks;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ReusedBlocksTest {
  private final DriverFixture gpu = new DriverFixture();
  private final ReuseChecks reuse = gpu.feature(ReuseChecks.class);
  private final long block = gpu.allocate(512);

  /** Queues the whole life of an array of 8 ints, and returns its address. */
  private long useOnce(long stream) {
    long array = reuse.beginUse(gpu.context, stream, block, 32);
    gpu.fillInts(stream, array, 7, 8);
    reuse.endUse(gpu.context, stream, array);
    return array;
  }

  @Test
  void arraysFollowEachOtherOnAStream() {
    long free = gpu.driver.freeMemoryBytes(gpu.context);
    useOnce(gpu.stream);
    long array = reuse.beginUse(gpu.context, gpu.stream, block, 12);
    gpu.fillInts(gpu.stream, array, 1, 3);
    gpu.launch(gpu.stream, gpu.kernel(INCREMENT), 3, array);

    assertThat(gpu.ints(array, 3)).containsExactly(2, 2, 2);
    assertThat(array % 256).isZero();
    assertThat(gpu.driver.freeMemoryBytes(gpu.context)).isEqualTo(free);
    assertThat(gpu.fake.findings()).isEmpty();
  }

  @Test
  void aPointerToTheEarlierArrayIsAUseAfterFree() {
    long stale = useOnce(gpu.stream);
    gpu.fillInts(gpu.stream, reuse.beginUse(gpu.context, gpu.stream, block, 32), 1, 8);
    gpu.launch(gpu.stream, gpu.kernel(INCREMENT), 1, stale);

    assertRefused(ILLEGAL_ADDRESS, () -> gpu.await(gpu.stream));
    assertThat(gpu.firstFinding()).contains("Use after free", "offset 0 of array data (32 bytes)");
  }

  @Test
  void anEndAtOnceDoesNotWaitForQueuedWork() {
    long array = reuse.beginUse(gpu.context, AT_ONCE, block, 32);
    gpu.fillInts(gpu.stream, array, 1, 8);
    reuse.endUse(gpu.context, AT_ONCE, array);

    assertRefused(ILLEGAL_ADDRESS, () -> gpu.await(gpu.stream));
    assertThat(gpu.findingKinds()).containsExactly(Kind.USE_AFTER_FREE);
  }

  @Test
  void anOverrunWithinTheBlockIsFound() {
    useOnce(gpu.stream);
    long array = reuse.beginUse(gpu.context, gpu.stream, block, 12);
    gpu.fillInts(gpu.stream, array, 1, 3);
    gpu.launch(gpu.stream, gpu.kernel(INCREMENT), 4, array);

    assertRefused(ILLEGAL_ADDRESS, () -> gpu.await(gpu.stream));
    assertThat(gpu.firstFinding()).contains("out of bounds", "offset 12 of array data (12 bytes)");
  }

  @Test
  void whatTheEarlierArrayWroteCountsAsUnwritten() {
    useOnce(gpu.stream);
    long array = reuse.beginUse(gpu.context, gpu.stream, block, 32);
    gpu.launch(gpu.stream, gpu.kernel(INCREMENT), 1, array);
    gpu.await(gpu.stream);

    assertThat(gpu.findingKinds()).containsExactly(Kind.UNINITIALIZED_READ);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void reuseOnAnotherStreamNeedsAWaitWhicheverRunsFirst(boolean earlierRunsFirst) {
    long other = gpu.newStream();
    useOnce(gpu.stream);
    long array = reuse.beginUse(gpu.context, other, block, 32);
    gpu.launch(other, gpu.kernel("st.global.u32 [address], 1;"), 1, array);
    gpu.await(earlierRunsFirst ? gpu.stream : other);
    gpu.await(earlierRunsFirst ? other : gpu.stream);

    assertThat(gpu.findingKinds()).containsExactly(Kind.MISSING_WAIT);
    assertThat(gpu.firstFinding()).contains("kernel k", "a fill", "uses for another array");
  }

  @Test
  void anEventOrAWaitOnTheHostOrdersReuse() {
    long other = gpu.newStream();
    useOnce(gpu.stream);
    gpu.order(gpu.stream, other);
    useOnce(other);
    gpu.await(other);
    useOnce(gpu.stream);
    gpu.await(gpu.stream);

    assertThat(gpu.fake.findings()).isEmpty();
  }

  @Test
  void aBlockIsFreedBehindItsLastArray() {
    MemoryPools pools = gpu.feature(MemoryPools.class);
    long free = gpu.driver.freeMemoryBytes(gpu.context);
    long pool = pools.createPool(gpu.context, 0);
    long pooled = pools.allocateFromPool(gpu.context, gpu.stream, pool, 1024);
    long array = reuse.beginUse(gpu.context, gpu.stream, pooled, 4);
    gpu.fillInts(gpu.stream, array, 1, 1);
    reuse.endUse(gpu.context, gpu.stream, array);
    pools.freeToPool(gpu.context, gpu.stream, pooled);

    assertThat(gpu.driver.freeMemoryBytes(gpu.context)).isEqualTo(free - 1024);
    gpu.await(gpu.stream);
    assertThat(gpu.driver.freeMemoryBytes(gpu.context)).isEqualTo(free);
    assertThat(gpu.fake.findings()).isEmpty();
  }

  @Test
  void freeingABlockUnderQueuedWorkIsAUseAfterFree() {
    useOnce(gpu.stream);
    gpu.driver.free(gpu.context, block);

    assertRefused(ILLEGAL_ADDRESS, () -> gpu.await(gpu.stream));
  }

  @Test
  void refusesCallsOutOfTurn() {
    assertRefused(INVALID_VALUE, () -> reuse.beginUse(gpu.context, AT_ONCE, block, 513));
    long array = reuse.beginUse(gpu.context, AT_ONCE, block, 512);
    assertRefused(INVALID_VALUE, () -> reuse.beginUse(gpu.context, AT_ONCE, block, 4));
    assertRefused(INVALID_VALUE, () -> reuse.beginUse(gpu.context, AT_ONCE, array, 4));
    assertRefused(INVALID_VALUE, () -> gpu.driver.free(gpu.context, array));
    reuse.endUse(gpu.context, AT_ONCE, array);
    assertRefused(INVALID_VALUE, () -> reuse.endUse(gpu.context, AT_ONCE, array));
  }

  @ParameterizedTest
  @ValueSource(longs = {100, 256, 512})
  void failAllocationCountsArraysAndFailsTheRetryToo(long retriedBytes) {
    var failing = new DriverFixture(FakeBackend.builder().failAllocation(2).failAllocation(4));
    ReuseChecks uses = failing.feature(ReuseChecks.class);
    long context = failing.context;
    long cached = failing.allocate(512);
    uses.endUse(context, AT_ONCE, uses.beginUse(context, AT_ONCE, cached, 100));

    assertRefused(OUT_OF_MEMORY, () -> uses.beginUse(context, AT_ONCE, cached, 100));
    assertRefused(OUT_OF_MEMORY, () -> failing.allocate(retriedBytes));
    assertThat(uses.beginUse(context, AT_ONCE, cached, 100)).isNotZero();
    assertRefused(OUT_OF_MEMORY, () -> failing.allocate(512));
    assertRefused(OUT_OF_MEMORY, () -> failing.allocate(512));
    assertThat(failing.allocate(512)).isNotZero();
  }
}
