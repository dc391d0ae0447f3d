package dev.warpjar.backend.fake.machine;

import java.time.Duration;
import java.util.OptionalLong;
import java.util.function.Consumer;

/** How one backend runs its kernels. */
public record Settings(
    boolean checks,
    boolean strict,
    OptionalLong seed,
    Duration timeLimit,
    int threads,
    Consumer<String> output) {}
