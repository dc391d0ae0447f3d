package dev.warpjar.algorithms;

import java.util.random.RandomGenerator;

/**
 * Philox4x32-10, with the words that {@code warpjar::Philox} of {@code <warpjar/random.cuh>} gives
 * a kernel. The seed is the key. The counter's low half numbers the blocks of four words, and its
 * high half is the stream. One thread uses it at a time. It is not for cryptography.
 */
public final class Philox implements RandomGenerator {
  private static final int ROUNDS = 10;

  final long seed;
  final long stream;
  private final int[] block = new int[4];
  private long position;

  /** Starts stream 0 of a seed. */
  public Philox(long seed) {
    this(seed, 0);
  }

  /** Starts one of a seed's independent streams, each of 2^64 words. */
  public Philox(long seed, long stream) {
    this.seed = seed;
    this.stream = stream;
  }

  /** Returns how many words have been taken or skipped. */
  public long position() {
    return position;
  }

  /** Moves on by this many words, or back, in constant time. */
  public void skip(long words) {
    position += words;
    refill();
  }

  private void refill() {
    scramble(position >>> 2, stream, seed, block);
  }

  static void scramble(long low, long high, long key, int[] words) {
    int x = (int) low;
    int y = (int) (low >>> 32);
    int z = (int) high;
    int w = (int) (high >>> 32);
    for (int round = 0; round < ROUNDS; round++) {
      long first = 0xD2511F53L * Integer.toUnsignedLong(x);
      long second = 0xCD9E8D57L * Integer.toUnsignedLong(z);
      x = (int) (second >>> 32) ^ y ^ ((int) key + round * 0x9E3779B9);
      y = (int) second;
      z = (int) (first >>> 32) ^ w ^ ((int) (key >>> 32) + round * 0xBB67AE85);
      w = (int) first;
    }
    words[0] = x;
    words[1] = y;
    words[2] = z;
    words[3] = w;
  }

  @Override
  public int nextInt() {
    if ((position & 3) == 0) {
      refill();
    }
    return block[(int) (position++ & 3)];
  }

  /** Takes two words, the high one first. */
  @Override
  public long nextLong() {
    return ((long) nextInt() << 32) | Integer.toUnsignedLong(nextInt());
  }

  /** Returns the bits that a kernel's {@code uniform()} does. */
  @Override
  public float nextFloat() {
    return (nextInt() >>> 8) * 0x1p-24f;
  }

  /** Returns the bits that a kernel's {@code uniform_double()} does. */
  @Override
  public double nextDouble() {
    return (nextLong() >>> 11) * 0x1p-53;
  }

  /** Returns what a kernel's {@code normal_double()} does, to within rounding. */
  @Override
  public double nextGaussian() {
    return Math.sqrt(-2 * Math.log(1 - nextDouble())) * Math.cos(2 * Math.PI * nextDouble());
  }
}
