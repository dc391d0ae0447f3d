package dev.warpjar.ptx;

/** Text that is not PTX. The message gives the place, the cause and the remedy. */
public final class PtxSyntaxException extends IllegalArgumentException {
  private static final long serialVersionUID = 1;

  private final int line;
  private final int column;

  /** Creates one for a place in the text, where both numbers start at 1. */
  public PtxSyntaxException(int line, int column, String causeAndRemedy) {
    super("PTX line " + line + ", column " + column + ": " + causeAndRemedy);
    this.line = line;
    this.column = column;
  }

  /** Returns the line, from 1. */
  public int line() {
    return line;
  }

  /** Returns the column, from 1. A tab counts as one. */
  public int column() {
    return column;
  }
}
