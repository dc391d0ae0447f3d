package dev.warpjar.backend.fake.machine;

import dev.warpjar.ptx.report.Tally;
import java.time.Duration;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Consumer;

/**
 * How one backend runs its kernels.
 *
 * @param tallies those that its launches are counted in, usually none
 */
public record Settings(
    boolean checks,
    boolean strict,
    OptionalLong seed,
    Duration timeLimit,
    int threads,
    Consumer<String> output,
    List<Tally> tallies) {}
