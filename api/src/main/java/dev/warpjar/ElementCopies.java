package dev.warpjar;

import dev.warpjar.runtime.copy.CopyEngine;
import dev.warpjar.runtime.copy.StrictDownloads;
import dev.warpjar.runtime.memory.Region;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.BiConsumer;

/** Moves lists of values to and from a device, in parts that stay in the processor's cache. */
final class ElementCopies {
  private static final int PART_BYTES = 1 << 20;

  private ElementCopies() {}

  /** Fills a new array. A single part need not wait for the device. */
  static <T> void initialize(DeviceArray.Of<T> fresh, List<? extends T> values) {
    Region region = fresh.view.region();
    CopyEngine copies = fresh.device().copies;
    try (HostWriter out = new HostWriter(fresh, fresh.device(), region)) {
      encode(
          fresh,
          values,
          out,
          true,
          (part, to) -> {
            if (to.bytes() == region.bytes()) {
              copies.initialize(part, to);
            } else {
              copies.upload(part, to, null);
            }
          });
      out.awaitTargets();
      out.commit();
    }
  }

  /** Overwrites an array, which stays as it is unless every value can be written. */
  static <T> void overwrite(DeviceArray.Of<T> array, List<? extends T> values) {
    if (values.size() != array.length()) {
      throw new IllegalArgumentException(
          "The list has %d elements and the device array %d. Slice the longer one."
              .formatted(values.size(), array.length()));
    }
    CopyEngine copies = array.device().copies;
    try (HostWriter out = new HostWriter(array, array.device(), array.view.openRegion())) {
      List<Runnable> uploads = new ArrayList<>();
      encode(
          array,
          values,
          out,
          false,
          (part, to) -> uploads.add(() -> copies.upload(part, to, null)));
      out.awaitTargets();
      uploads.forEach(Runnable::run);
      out.commit();
    }
  }

  private static <T> void encode(
      DeviceArray.Of<T> array,
      List<? extends T> values,
      HostWriter out,
      boolean reusesPart,
      BiConsumer<MemorySegment, Region> onPart) {
    Region region = array.view.region();
    int size = array.type().byteSize();
    BindingV1.Encoder<T> encoder = array.type().encoder;
    Iterator<? extends T> next = values.iterator();
    int partBytes = partBytes(array);
    byte[] part = new byte[partBytes];
    for (long done = 0; done < region.bytes(); done += partBytes) {
      int bytes = (int) Math.min(partBytes, region.bytes() - done);
      part = reusesPart || done == 0 ? part : new byte[bytes];
      out.moveTo(part, done);
      for (int at = 0; at < bytes; at += size) {
        T value = next.next();
        if (value == null && array.type().target == null) {
          throw new NullPointerException(
              "Element %d for an %s is null. Give each a value."
                  .formatted((done + at) / size, array));
        }
        encoder.write(value, out, at);
      }
      onPart.accept(MemorySegment.ofArray(part).asSlice(0, bytes), region.slice(done, bytes));
    }
  }

  static <T> List<T> read(DeviceArray.Of<T> array) {
    Region region = array.view.openRegion();
    List<T> values = new ArrayList<>(array.heapLength());
    int size = array.type().byteSize();
    BindingV1.Decoder<T> decoder = array.type().decoder;
    byte[] part = new byte[partBytes(array)];
    for (long done = 0; done < region.bytes(); done += part.length) {
      int bytes = (int) Math.min(part.length, region.bytes() - done);
      Region source = region.slice(done, bytes);
      array.device().copies.download(source, MemorySegment.ofArray(part).asSlice(0, bytes), null);
      StrictDownloads.check(null, source, null, size);
      BindingV1.Reader in = new BindingV1.Reader(part, array.device(), source);
      for (int at = 0; at < bytes; at += size) {
        values.add(decoder.read(in, at));
      }
    }
    return values;
  }

  private static int partBytes(DeviceArray.Of<?> array) {
    int size = array.type().byteSize();
    return (int) Math.min(array.byteSize(), (long) Math.max(1, PART_BYTES / size) * size);
  }
}
