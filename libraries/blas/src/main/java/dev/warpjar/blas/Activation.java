package dev.warpjar.blas;

/**
 * A function that is applied to each element of a result, after the bias. Later releases may add
 * constants.
 */
public enum Activation {
  /** Leaves it as it is. */
  NONE,
  /** {@code max(x, 0)}. What it makes of a NaN depends on the path. */
  RELU,
  /** GELU in its tanh form: {@code x/2 (1 + tanh(sqrt(2/pi) (x + 0.044715 x³)))}. */
  GELU
}
