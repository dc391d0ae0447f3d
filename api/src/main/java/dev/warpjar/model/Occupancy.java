package dev.warpjar.model;

/**
 * How well blocks of one size fill a device.
 *
 * @param blocksPerMultiprocessor how many are resident on each at once; 0 if none fits
 * @param blocksPerDevice how many are resident in all, which bounds a cooperative grid
 * @param fraction the share of a multiprocessor's warps that they keep resident, from 0 to 1
 */
public record Occupancy(int blocksPerMultiprocessor, int blocksPerDevice, double fraction) {}
