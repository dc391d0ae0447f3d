package dev.warpjar.backend.fake.compute;

/** What an instruction computes in one lane, from up to three registers' bits. */
@FunctionalInterface
public interface LaneFunction {
  long apply(long a, long b, long c);
}
