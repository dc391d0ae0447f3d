package dev.warpjar.megakernel;

/** A way to run a megakernel's rounds. Later releases may add constants. */
public enum Strategy {
  /** One cooperative kernel with barriers between its layers. Needs cooperative launch. */
  FUSED,
  /** A graph of the phases' kernels. Needs graphs, and graph loops if there is a condition. */
  GRAPH,
  /** A launch for each phase, and a wait after each round if there is a condition. */
  HOST_LOOP
}
