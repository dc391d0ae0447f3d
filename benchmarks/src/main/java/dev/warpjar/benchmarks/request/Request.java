package dev.warpjar.benchmarks.request;

/** One way to serve a request from Java. */
interface Request {
  float FACTOR = 2;

  /** Returns {@code FACTOR * x + y} as a new array, and leaves the two as they were. */
  float[] serve(float[] x, float[] y);
}
