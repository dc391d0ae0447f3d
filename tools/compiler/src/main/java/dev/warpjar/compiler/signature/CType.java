package dev.warpjar.compiler.signature;

import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** A C++ type as far as Java must know it. Typedefs and qualifiers are gone. */
public sealed interface CType {
  long sizeBytes();

  /** Returns the element of an array of any rank, or else this. */
  default CType innermost() {
    return this instanceof Array array ? array.element().innermost() : this;
  }

  enum Scalar implements CType {
    BOOL(1),
    I8(1),
    U8(1),
    I16(2),
    U16(2),
    I32(4),
    U32(4),
    I64(8),
    U64(8),
    E4M3(1),
    E5M2(1),
    E8M0(1),
    F16(2),
    BF16(2),
    F32(4),
    F64(8),
    /** 64 bits of which only PTX is known: an integer or an address. */
    WORD(8);

    private final int bytes;

    Scalar(int bytes) {
      this.bytes = bytes;
    }

    public static Optional<Scalar> integer(long bytes, boolean signed) {
      return (signed ? List.of(I8, I16, I32, I64) : List.of(U8, U16, U32, U64))
          .stream().filter(scalar -> scalar.bytes == bytes).findFirst();
    }

    @Override
    public long sizeBytes() {
      return bytes;
    }

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /**
   * A device address.
   *
   * @param pointee the name of what it points to, without typedefs
   * @param element the one scalar that the pointee is made of, if there is one
   * @param target the pointee's key in {@link AreaInterface#targets}, if it is a struct or a
   *     pointer. It is not held here, since a struct may point to itself
   */
  record Pointer(String pointee, Optional<Scalar> element, int alignment, String target)
      implements CType {
    public Pointer(String pointee, Optional<Scalar> element, int alignment) {
      this(pointee, element, alignment, "");
    }

    @Override
    public long sizeBytes() {
      return 8;
    }
  }

  record Array(CType element, long length) implements CType {
    /** Stands for a type that has no form in Java, such as a union. */
    public static Array ofBytes(long length) {
      return new Array(Scalar.U8, length);
    }

    @Override
    public long sizeBytes() {
      return element.sizeBytes() * length;
    }
  }

  /** A struct or an enum, which becomes a type of its own in Java. */
  sealed interface Declared extends CType {
    String name();

    /** Tells whether other areas may know it too. */
    boolean inHeader();
  }

  record Struct(String name, long sizeBytes, String doc, List<Member> fields, boolean inHeader)
      implements Declared {}

  record Enumeration(
      String name, Scalar base, String doc, List<Constant> constants, boolean inHeader)
      implements Declared {
    public record Constant(String name, long value) {}

    @Override
    public long sizeBytes() {
      return base.sizeBytes();
    }
  }
}
