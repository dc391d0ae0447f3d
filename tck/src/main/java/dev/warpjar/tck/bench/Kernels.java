package dev.warpjar.tck.bench;

import static java.nio.charset.StandardCharsets.US_ASCII;

/** PTX that is short enough to vary. The other kernels are in {@code src/main/cuda}. */
public final class Kernels {
  private Kernels() {}

  /** Returns PTX whose kernel {@code answer} stores a number, which shows what was loaded. */
  public static String answering(int number) {
    return """
    .version 7.0
    .target sm_75
    .address_size 64
    .visible .entry answer(.param .u64 out) {
      .reg .b64 %address;
      .reg .b32 %number;
      ld.param.u64 %address, [out];
      cvta.to.global.u64 %address, %address;
      mov.u32 %number, NUMBER;
      st.global.u32 [%address], %number;
      ret;
    }
    """
        .replace("NUMBER", Integer.toString(number));
  }

  /** Returns {@link #answering} with a declaration before its kernel. */
  public static String declaring(String declaration, int number) {
    return answering(number).replace(".visible .entry", declaration + "\n.visible .entry");
  }

  /** Returns PTX whose kernel {@code answer} keeps this many values in registers at once. */
  public static String holding(int values) {
    StringBuilder body = new StringBuilder(".reg .b32 %value<" + values + ">;\n");
    for (int i = 0; i < values; i++) {
      body.append("ld.volatile.global.u32 %%value%d, [%%address+%d];\n".formatted(i, 4 * i));
    }
    for (int i = values - 1; i >= 0; i--) {
      body.append("st.volatile.global.u32 [%%address], %%value%d;\n".formatted(i));
    }
    return answering(0).replace("ret;", body + "ret;");
  }

  /**
   * Returns PTX whose kernel {@code answer} stores 1 if {@code malloc} has some bytes, or else 0.
   */
  public static String allocating(long bytes) {
    return declaring(".extern .func (.param .b64 block) malloc(.param .b64 size);", 0)
        .replace(
            "mov.u32 %number, 0;",
            """
        {
          .param .b64 size;
          .param .b64 block;
          .reg .b64 %block;
          .reg .pred %given;
          st.param.b64 [size], BYTES;
          call.uni (block), malloc, (size);
          ld.param.b64 %block, [block];
          setp.ne.u64 %given, %block, 0;
          selp.u32 %number, 1, 0, %given;
        }
        """
                .replace("BYTES", Long.toString(bytes)));
  }

  /** Returns PTX that parses, but that stores a register which it never declares. */
  public static String invalid() {
    return answering(0).replace("], %number", "], %undeclared");
  }

  /** Returns text as {@code Driver.loadModule} takes it. */
  public static byte[] image(String ptx) {
    return (ptx + '\0').getBytes(US_ASCII);
  }
}
