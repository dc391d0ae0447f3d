package dev.warpjar.compiler.signature;

/**
 * A kernel's parameter or a struct's field.
 *
 * @param spelling the type as its author wrote it
 * @param offset a field's place in its struct; 0 for a parameter
 */
public record Member(String name, String spelling, CType type, long offset, boolean nullable) {
  public Member withOffset(long newOffset) {
    return new Member(name, spelling, type, newOffset, nullable);
  }

  public Member asNullable() {
    return new Member(name, spelling, type, offset, true);
  }
}
