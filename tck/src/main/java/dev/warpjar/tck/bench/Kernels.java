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

  /** Returns PTX that parses, but that stores a register which it never declares. */
  public static String invalid() {
    return answering(0).replace("], %number", "], %undeclared");
  }

  /** Returns text as {@code Driver.loadModule} takes it. */
  public static byte[] image(String ptx) {
    return (ptx + '\0').getBytes(US_ASCII);
  }
}
