package dev.warpjar;

import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import dev.warpjar.model.DeviceFeature;
import dev.warpjar.runtime.context.Context;
import dev.warpjar.spi.TensorMaps;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A {@code CUtensorMap}: a tensor in an array, and the tiles in which the tensor memory accelerator
 * copies it. All numbers count elements, innermost dimension first.
 *
 * <p>Immutable: keep one, and a launch with it allocates nothing. A launch keeps and orders its
 * array like any argument. A map that breaks a rule of the hardware is an {@link
 * IllegalArgumentException} that names the rule, at the latest when it is first used. Using one
 * without {@link DeviceFeature#TENSOR_MAPS} is an {@link UnsupportedOperationException}.
 */
public final class TensorMap {
  /** What arrays of maps are allocated with. A stored map keeps its array alive. */
  public static final ElementType<TensorMap> TYPE =
      new ElementType<>(
          new Element(TensorMaps.BYTES, "tensor maps", 0),
          64,
          TensorMap::write,
          BindingV1.Reader::getTensorMap,
          null);

  // The values of CUtensorMapDataType.
  private static final Map<Element, Integer> TYPES =
      Map.of(
          Element.BYTE,
          0,
          Element.E4M3,
          0,
          Element.E5M2,
          0,
          Element.SHORT,
          1,
          Element.INT,
          3,
          Element.LONG,
          5,
          Element.HALF,
          6,
          Element.FLOAT,
          7,
          Element.DOUBLE,
          8,
          Element.BFLOAT16,
          9);
  private static final int INT32 = 3;
  private static final int INT64 = 5;
  private static final int FIRST_FLOAT = 6;
  private static final int TFLOAT32 = 11;

  private final DeviceArray array;
  private final TensorLayout layout;
  private final int dataType;
  private final Fill fill;
  private final int l2Bytes;
  private volatile long @Nullable [] encoded;

  /**
   * How a tile's pieces of 16 bytes are shuffled in shared memory, so that its columns lie in
   * different banks.
   */
  public enum Swizzle {
    NONE(0),
    BYTES_32(32),
    BYTES_64(64),
    BYTES_128(128);

    private final int bytes;

    Swizzle(int bytes) {
      this.bytes = bytes;
    }
  }

  /** What a load gives for the elements of a tile that lie outside the tensor. */
  public enum Fill {
    ZEROS,
    /** A NaN that {@code fma.oob} takes for zero. */
    NAN
  }

  private TensorMap(DeviceArray array, TensorLayout layout, int dataType, Fill fill, int l2Bytes) {
    this.array = array;
    this.layout = layout;
    this.dataType = dataType;
    this.fill = fill;
    this.l2Bytes = l2Bytes;
  }

  /**
   * Describes a dense tensor of 1 to 5 dimensions at the start of an array of scalars. A row-major
   * matrix is {@code of(array, columns, rows)}. The map still needs {@linkplain #withBox a box}.
   */
  public static TensorMap of(DeviceArray array, long... sizes) {
    int type = TYPES.getOrDefault(array.element, -1);
    TensorLayout.require(
        type >= 0,
        "is of scalars, not of %s. View the array as ints or bytes.",
        array.element.plural());
    TensorLayout.require(
        array.view.region().address() % 16 == 0,
        "starts at a multiple of 16 bytes. Slice the array at one.");
    return new TensorMap(
        array, TensorLayout.dense(array.element.bytes(), sizes), type, Fill.ZEROS, 128);
  }

  private TensorMap with(TensorLayout other) {
    return new TensorMap(array, other, dataType, fill, l2Bytes);
  }

  /**
   * Returns a copy whose tiles have these extents: at most 256 each, and the first a multiple of 16
   * bytes.
   */
  public TensorMap withBox(int... extents) {
    return with(layout.withBox(Arrays.stream(extents).asLongStream().toArray()));
  }

  /**
   * Returns a copy with these distances between neighbours in each dimension but the innermost.
   * Each is a multiple of 16 bytes.
   */
  public TensorMap withStrides(long... outer) {
    return with(layout.withStrides(outer));
  }

  /**
   * Returns a copy whose tiles take only every nth element of the box, up to 8, in each dimension
   * but the innermost.
   */
  public TensorMap withSteps(int... outer) {
    return with(layout.withSteps(Arrays.stream(outer).asLongStream().toArray()));
  }

  /**
   * Returns a copy with a swizzle. Each row of a tile then takes that many bytes of shared memory,
   * and may have no more.
   */
  public TensorMap withSwizzle(Swizzle swizzle) {
    return with(layout.withSwizzle(swizzle.bytes));
  }

  /** Returns a copy with another fill than zeros. */
  public TensorMap withFill(Fill outside) {
    TensorLayout.require(
        Objects.requireNonNull(outside, "outside") == Fill.ZEROS || dataType >= FIRST_FLOAT,
        "fills with NaN only floats of 16 bits or more, not %s. Fill with zeros.",
        array.element.plural());
    return new TensorMap(array, layout, dataType, outside, l2Bytes);
  }

  /**
   * Returns a copy that fills the L2 cache in pieces of 64, 128 or 256 bytes, or with 0 as needed.
   * The default is 128.
   */
  public TensorMap withL2Promotion(int bytes) {
    TensorLayout.require(
        Set.of(0, 64, 128, 256).contains(bytes),
        "has an L2 promotion of 0, 64, 128 or 256 bytes, not %d. Give one of those.",
        bytes);
    return new TensorMap(array, layout, dataType, fill, bytes);
  }

  /** Returns a copy whose ints or longs a reducing copy takes for unsigned. */
  public TensorMap asUnsigned() {
    TensorLayout.require(
        dataType < FIRST_FLOAT,
        "is unsigned only for integers, not for %s. View the array as those.",
        array.element.plural());
    return new TensorMap(
        array,
        layout,
        dataType == INT32 || dataType == INT64 ? dataType - 1 : dataType,
        fill,
        l2Bytes);
  }

  /** Returns a copy that rounds floats to tf32 as it loads them. */
  public TensorMap asTf32() {
    TensorLayout.require(
        array instanceof DeviceArray.OfFloat,
        "rounds only floats to tf32, not %s. Leave that out.",
        array.element.plural());
    return new TensorMap(array, layout, TFLOAT32, fill, l2Bytes);
  }

  /** Returns the array that holds the tensor. */
  public DeviceArray array() {
    return array;
  }

  private void write(BindingV1.Writer out, int at) {
    // This keeps the array. The address that it writes is then overwritten.
    switch (out) {
      case ArgumentWriter launch -> launch.putArray(at, array, 1);
      case HostWriter host -> host.putArray(at, array, 1, this);
    }
    long[] words = words();
    for (int i = 0; i < words.length; i++) {
      out.putLong(at + i * Long.BYTES, words[i]);
    }
  }

  /** Threads may race here, since each gets the same words. */
  long[] words() {
    long[] words = encoded;
    if (words == null) {
      words = MemorySegment.ofArray(encode()).toArray(JAVA_LONG_UNALIGNED);
      encoded = words;
    }
    return words;
  }

  private byte[] encode() {
    Context context = array.device().context;
    TensorMaps maps =
        context.require(
            DeviceFeature.TENSOR_MAPS, TensorMaps.class, "use a kernel without tensor maps");
    layout.checkWhole(array.length(), context.caps.sharedBytesPerMultiprocessor());
    var tensor =
        new TensorMaps.Tiled(
            dataType,
            array.view.region().address(),
            layout.sizes().clone(),
            Arrays.stream(layout.strides()).map(stride -> stride * layout.elementBytes()).toArray(),
            layout.box().clone(),
            layout.steps().clone(),
            doublings(layout.swizzleBytes(), 32),
            doublings(l2Bytes, 64),
            fill == Fill.NAN);
    return context.call(() -> maps.encodeTiled(context.handle, tensor));
  }

  /** CUDA numbers its choices of bytes from 1 for the least, and has 0 for none. */
  private static int doublings(int bytes, int least) {
    return Integer.SIZE - Integer.numberOfLeadingZeros(bytes / least);
  }

  @Override
  public String toString() {
    return "tensor map of %s %s in boxes of %s"
        .formatted(
            Arrays.toString(layout.sizes()), array.element.plural(), Arrays.toString(layout.box()));
  }
}
