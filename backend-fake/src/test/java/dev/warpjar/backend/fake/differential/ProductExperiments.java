package dev.warpjar.backend.fake.differential;

import dev.warpjar.Launch;
import dev.warpjar.Scope;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Each form of {@code wgmma}, on operands that round, and on others with every kind of value. */
final class ProductExperiments {
  private static final int SHARED_BYTES = 40 << 10;
  private static final int THREADS = 128;
  private static final int[] SPANS = {0, 128, 64, 32};

  private ProductExperiments() {}

  /** An instruction. The last operands follow the scale of the sums. */
  private record Product(
      String sums,
      String left,
      String right,
      int columns,
      boolean hasRegisters,
      String lastOperands) {
    int sumWords() {
      return columns / (sums.equals("f16") ? 4 : 2);
    }

    String opcode() {
      int depth = left.equals("tf32") ? 8 : left.endsWith("16") ? 16 : 32;
      return "wgmma.mma_async.sync.aligned.m64n%dk%d.%s.%s.%s"
          .formatted(columns, depth, sums, left, right);
    }

    String ptx() {
      String registers =
          IntStream.range(0, sumWords()).mapToObj(i -> "d" + i).collect(Collectors.joining(","));
      return """
          .version 8.4
          .target sm_90a
          .address_size 64
          .visible .entry product(.param .u64 image, .param .u64 words, .param .u64 da, .param .u64 db, .param .u32 adds) {
            .shared .align 1024 .b8 room[%d];
            .reg .b32 t, s, w<4>, d<128>; .reg .b64 from, own, a, b, x; .reg .pred p;
            mov.u32 t, %%tid.x; mov.u32 s, room; ld.param.u64 from, [image]; ld.param.u64 own, [words];
            cvt.u64.u32 x, s; shr.u64 x, x, 4; and.b64 x, x, 16383;
            ld.param.u64 a, [da]; add.u64 a, a, x; ld.param.u64 b, [db]; add.u64 b, b, x;
            mad.wide.u32 from, t, 16, from; mad.wide.u32 own, t, 4, own; mad.lo.u32 s, t, 16, s;
            %s
            %s
            fence.proxy.async; bar.sync 0;
            ld.param.u32 t, [adds]; setp.ne.u32 p, t, 0;
            wgmma.fence.sync.aligned;
            %s {%s}, %s, b, p%s;
            wgmma.commit_group.sync.aligned; wgmma.wait_group.sync.aligned 0;
            %s
            ret;
          }
          """
          .formatted(
              SHARED_BYTES,
              repeat(
                  SHARED_BYTES / 2048,
                  "ld.global.v4.b32 {w0,w1,w2,w3}, [from+%2$d]; st.shared.v4.b32 [s+%2$d], {w0,w1,w2,w3};",
                  2048),
              repeat(sumWords(), "ld.global.b32 d%d, [own+%d];", 512),
              opcode(),
              registers,
              hasRegisters ? "{w0,w1,w2,w3}" : "a",
              lastOperands,
              repeat(sumWords(), "st.global.b32 [own+%2$d], d%1$d;", 512));
    }
  }

  private static String repeat(int count, String format, int stride) {
    return IntStream.range(0, count)
        .mapToObj(i -> String.format(Locale.ROOT, format, i, i * stride))
        .collect(Collectors.joining("\n"));
  }

  static List<Experiment> all() {
    List<Experiment> all = new ArrayList<>();
    List<String> mixes =
        new ArrayList<>(List.of("f16 f16 f16", "f32 f16 f16", "f32 bf16 bf16", "f32 tf32 tf32"));
    for (String pair : List.of("0 0", "0 1", "1 0", "1 1")) {
      for (String sums : List.of("f16", "f32")) {
        mixes.add(sums + " " + pair.replace("0", "e4m3").replace("1", "e5m2"));
      }
      for (String sums : List.of("s32", "satfinite.s32")) {
        mixes.add(sums + " " + pair.replace("0", "s8").replace("1", "u8"));
      }
    }
    for (String mix : mixes) {
      String[] types = mix.split(" ", -1);
      for (boolean hasRegisters : new boolean[] {false, true}) {
        String scales = types[0].endsWith("s32") ? "" : hasRegisters ? ", -1, 1" : ", -1, -1";
        var product =
            new Product(
                types[0],
                types[1],
                types[2],
                24,
                hasRegisters,
                scales + (!types[1].endsWith("16") ? "" : hasRegisters ? ", 0" : ", 0, 0"));
        for (Values values : Values.values()) {
          all.add(experiment(product, values, 1, 0, 0, values != Values.SPREAD || hasRegisters));
        }
      }
    }
    for (int columns = 8; columns <= 256; columns += 8) {
      all.add(
          experiment(
              new Product("f32", "bf16", "bf16", columns, false, ", 1, 1, 0, 0"),
              Values.CLOSE,
              columns / 8 % 4,
              0,
              0,
              true));
    }
    for (int mode = 0; mode < SPANS.length; mode++) {
      for (String transposes : List.of("0, 0", "0, 1", "1, 0", "1, 1", "1")) {
        var product =
            new Product(
                "f16", "f16", "f16", 136, transposes.length() == 1, ", 1, 1, " + transposes);
        all.add(experiment(product, Values.CLOSE, mode, 0, 0, true));
        all.add(experiment(product, Values.CLOSE, mode, 384, 0, true));
        all.add(experiment(product, Values.CLOSE, mode, 384, mode == 0 ? 0 : 3, false));
      }
      all.add(
          experiment(
              new Product("s32", "s8", "s8", 256, false, ""),
              Values.ANY,
              mode,
              Math.max(0, SPANS[mode] - 32),
              0,
              true));
    }
    return all;
  }

  private enum Values {
    /** Exponents near that of 1. */
    CLOSE,
    /** Finite, and far apart. */
    SPREAD,
    /** Around the subnormal numbers. */
    TINY,
    /** Random bits. */
    ANY
  }

  private static Experiment experiment(
      Product product, Values values, int mode, int start, int firstLine, boolean adds) {
    String name =
        "%s%s%s, %s values, swizzle %d from byte %d and line %d%s"
            .formatted(
                product.opcode(),
                product.hasRegisters ? " from registers" : "",
                product.lastOperands,
                values,
                SPANS[mode],
                start,
                firstLine,
                adds ? "" : ", not adding");
    long descriptor =
        (long) mode << 62
            | (long) firstLine << 49
            | (1024L / 16) << 32
            | (2048 / 16) << 16
            | start / 16;
    return new Experiment(
        name,
        device -> {
          Random random = new Random(name.hashCode());
          try (Scope scope = device.newScope()) {
            // The mix of two kinds of fp8 is finite in both.
            var image =
                scope.upload(
                    operands(
                        random,
                        product.left.equals(product.right)
                            ? product.left
                            : product.left.startsWith("e") ? "e5m2" : "s8",
                        values,
                        SHARED_BYTES));
            var sums =
                scope.upload(
                    operands(
                        random,
                        product.sums,
                        values,
                        product.sumWords() * THREADS * Integer.BYTES));
            device
                .loadPtx(product.ptx())
                .kernel("product")
                .launch(
                    Launch.of(1, THREADS),
                    image,
                    sums,
                    descriptor + 1024 / 16,
                    descriptor,
                    adds ? 1 : 0);
            return sums.toArray();
          }
        });
  }

  private static byte[] operands(Random random, String type, Values values, int bytes) {
    Element element =
        switch (type) {
          case "f16" -> new Element(16, 10);
          case "bf16" -> new Element(16, 7);
          case "f32", "tf32" -> new Element(32, 23);
          case "e4m3" -> new Element(8, 3);
          case "e5m2" -> new Element(8, 2);
          default -> new Element(32, 0);
        };
    byte[] data = new byte[bytes];
    random.nextBytes(data);
    int size = element.bits() / Byte.SIZE;
    for (int at = 0; values != Values.ANY && at < bytes; at += size) {
      int reach = values == Values.CLOSE ? 2 : Math.min(element.bias() / 2 + 2, 20);
      // Whole numbers near the ends of their range saturate.
      long bits =
          !element.isFloat()
              ? Integer.MIN_VALUE + random.nextInt(-100_000, 100_000)
              : values == Values.TINY
                  ? (random.nextInt(3) == 0
                      ? element.randomFloat(random, element.bias() - 2, element.bias())
                      : element.randomFloat(random, 0, 2))
                  : element.randomFloat(random, element.bias() - reach, element.bias() + reach / 2);
      for (int i = 0; i < size; i++) {
        data[at + i] = (byte) (bits >>> (Byte.SIZE * i));
      }
    }
    return data;
  }
}
