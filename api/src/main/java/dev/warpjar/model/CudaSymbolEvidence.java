package dev.warpjar.model;

/** Whether a native library exports a function, by its exported name. */
public record CudaSymbolEvidence(String name, boolean present) {}
