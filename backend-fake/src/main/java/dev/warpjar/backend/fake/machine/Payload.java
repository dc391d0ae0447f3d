package dev.warpjar.backend.fake.machine;

/**
 * The registers whose bits an access moves. Each lane's bytes are elements, one for each slot.
 *
 * @param shift the bit of its register at which an element starts
 * @param isSigned whether a loaded element's sign fills the bits above it
 * @param replaces whether an atomic's new value is independent of the old
 */
@SuppressWarnings("ArrayRecordComponent") // Payloads are never compared.
public record Payload(
    int[] loaded, int[] stored, int elementBytes, int shift, boolean isSigned, boolean replaces) {
  private static final int[] NO_SLOTS = {};

  /** Of an access whose bytes the machine itself uses or makes. */
  public static final Payload NONE = new Payload(NO_SLOTS, NO_SLOTS, 0, 0, false, false);

  public static Payload ofLoad(int[] slots, int elementBytes, int shift, boolean isSigned) {
    return new Payload(slots, NO_SLOTS, elementBytes, shift, isSigned, false);
  }

  public static Payload ofStore(int[] slots, int elementBytes, int shift) {
    return new Payload(NO_SLOTS, slots, elementBytes, shift, false, false);
  }
}
