package dev.warpjar.backend.fake.machine;

import dev.warpjar.backend.fake.memory.AddressSpace;
import dev.warpjar.backend.fake.memory.DeviceHeap;
import dev.warpjar.fake.DeviceProfile;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicLong;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * What one device gives the kernels that run on it.
 *
 * @param activity counts the turns in which a stream of any device got on, and polls of the host's
 *     memory
 * @param helpers the threads that share a launch with the one that waits for it
 * @param shuffle the source of a seeded schedule's choices, or null for the fastest schedule
 */
public record Machine(
    DeviceProfile profile,
    Settings settings,
    AddressSpace addresses,
    DeviceHeap heap,
    LoopConditions conditions,
    Findings findings,
    AtomicLong activity,
    Executor helpers,
    @Nullable RandomGenerator shuffle) {}
