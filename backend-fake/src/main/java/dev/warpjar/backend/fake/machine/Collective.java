package dev.warpjar.backend.fake.machine;

/**
 * An instruction that lanes of a warp perform together. They may come to it at different times, and
 * at different positions: so each leaves its value behind, and takes its result later.
 *
 * @param kind equal for the instructions that may meet
 * @param members the slot of each lane's mask of the lanes that it waits for
 * @param contribution the slot of the value that each lane leaves
 */
public record Collective(String kind, int members, int contribution, Completion completion) {
  /** Gives lanes their results. */
  public interface Completion {
    /**
     * Completes the instruction.
     *
     * @param lanes those of the group that are at this instruction
     * @param group all the lanes that have met
     * @param values what each lane of the group left
     */
    void complete(Threads warp, int lanes, int group, long[] values);
  }
}
