package dev.warpjar;

import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * How a Java value lies in device memory, for a {@link DeviceArray.Of}. Each generated record has
 * one as its {@code TYPE}, and {@code pointerTo} gives those of tables of pointers.
 *
 * @param <T> the type in Java
 */
public final class ElementType<T> {
  private static final Map<Class<?>, ElementType<?>> POINTERS =
      Map.ofEntries(
          Map.entry(DeviceArray.OfByte.class, pointer(Element.BYTE, DeviceArray.OfByte::new)),
          Map.entry(DeviceArray.OfShort.class, pointer(Element.SHORT, DeviceArray.OfShort::new)),
          Map.entry(DeviceArray.OfInt.class, pointer(Element.INT, DeviceArray.OfInt::new)),
          Map.entry(DeviceArray.OfLong.class, pointer(Element.LONG, DeviceArray.OfLong::new)),
          Map.entry(DeviceArray.OfFloat.class, pointer(Element.FLOAT, DeviceArray.OfFloat::new)),
          Map.entry(DeviceArray.OfDouble.class, pointer(Element.DOUBLE, DeviceArray.OfDouble::new)),
          Map.entry(DeviceArray.OfHalf.class, pointer(Element.HALF, DeviceArray.OfHalf::new)),
          Map.entry(
              DeviceArray.OfBFloat16.class, pointer(Element.BFLOAT16, DeviceArray.OfBFloat16::new)),
          Map.entry(DeviceArray.OfE4m3.class, pointer(Element.E4M3, DeviceArray.OfE4m3::new)),
          Map.entry(DeviceArray.OfE5m2.class, pointer(Element.E5M2, DeviceArray.OfE5m2::new)),
          Map.entry(
              DeviceArray.class,
              pointer(Element.BYTE, 1, DeviceArray.OfByte::new, "void", _ -> true)));

  final Element element;
  final int alignment;
  final BindingV1.Encoder<T> encoder;
  final BindingV1.Decoder<T> decoder;

  /** What a pointer leads to, or null for a struct. */
  final @Nullable Target<T> target;

  private volatile @Nullable ElementType<DeviceArray.Of<T>> pointerToThis;

  /**
   * The arrays that one type of pointer leads to.
   *
   * @param fits tells whether an array is an {@code A} already
   */
  record Target<A>(Element element, Function<ArrayView, A> array, Predicate<DeviceArray> fits) {}

  /**
   * A field of a struct, for {@link DeviceArray.Of#field}. Each record has them in its {@code
   * Fields}.
   *
   * @param <T> the struct
   * @param <A> the array that views the field
   */
  @SuppressWarnings("UnusedTypeParameter") // It keeps a field to arrays of its own struct.
  public static final class Field<T, A extends DeviceArray> {
    final int offset;
    final int bytes;
    final Function<DeviceArray, A> view;

    Field(int offset, int bytes, Function<DeviceArray, A> view) {
      this.offset = offset;
      this.bytes = bytes;
      this.view = view;
    }
  }

  ElementType(
      Element element,
      int alignment,
      BindingV1.Encoder<T> encoder,
      BindingV1.Decoder<T> decoder,
      @Nullable Target<T> target) {
    this.element = element;
    this.alignment = alignment;
    this.encoder = encoder;
    this.decoder = decoder;
    this.target = target;
  }

  /**
   * Returns the type of a pointer to an array of scalars, as in {@code
   * pointerTo(DeviceArray.OfFloat.class)} for {@code float*}. {@code DeviceArray.class} gives
   * {@code void*}.
   *
   * @throws IllegalArgumentException for {@code DeviceArray.Of}, which does not say of what
   */
  @SuppressWarnings("unchecked") // The table holds each class with its own type.
  public static <A extends DeviceArray> ElementType<A> pointerTo(Class<A> array) {
    ElementType<?> type = POINTERS.get(array);
    if (type == null) {
      throw new IllegalArgumentException(
          "DeviceArray.Of does not say of what. Pass the element's TYPE.");
    }
    return (ElementType<A>) type;
  }

  /** Returns the type of a pointer to an array of structs, or of other pointers. */
  public static <T> ElementType<DeviceArray.Of<T>> pointerTo(ElementType<T> elements) {
    ElementType<DeviceArray.Of<T>> type = elements.pointerToThis;
    if (type == null) {
      type =
          pointer(
              elements.element,
              elements.alignment,
              view -> new DeviceArray.Of<>(view, elements),
              elements.element.plural(),
              array -> array instanceof DeviceArray.Of<?> of && of.type().equals(elements));
      elements.pointerToThis = type;
    }
    return type;
  }

  private static <A extends DeviceArray> ElementType<A> pointer(
      Element element, Function<ArrayView, A> array) {
    return pointer(
        element,
        element.bytes(),
        array,
        element.plural(),
        other -> other.element.isSameAs(element));
  }

  private static <A extends DeviceArray> ElementType<A> pointer(
      Element element,
      int alignment,
      Function<ArrayView, A> array,
      String name,
      Predicate<DeviceArray> fits) {
    Target<A> target = new Target<>(element, array, fits);
    return new ElementType<>(
        new Element(Long.BYTES, "pointers to " + name, element.layout()),
        Long.BYTES,
        (value, out, at) -> out.putNullableArray(at, value, alignment),
        (in, at) -> in.getArray(at, target),
        target);
  }

  /** Returns the size of an element on the device, padding included. */
  public int byteSize() {
    return element.bytes();
  }

  @Override
  public String toString() {
    return element.plural();
  }
}
