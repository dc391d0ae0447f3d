package dev.warpjar.spark;

/** Bad input, which no retry would mend. */
final class FaultyVectorException extends Exception {
  private static final long serialVersionUID = 1;

  FaultyVectorException(IllegalArgumentException cause) {
    super(cause.getMessage(), cause);
  }
}
