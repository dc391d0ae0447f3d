package dev.warpjar.ptx.fuzz;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.warpjar.ptx.PtxSummary;
import dev.warpjar.ptx.manifest.ManifestText;
import dev.warpjar.ptx.syntax.PtxModule;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The stated limits, and the costliest shapes of text below them, with little heap and stack. */
public class LimitsTest {
  private static final String HEAD = ".version 8.0\n.target sm_75\n";
  private static final String AREA = "warpjar-area 1\nname a\n";
  private static final int MANY = 1 << 17;

  @Test
  void holdUnderACapOnMemoryAndTime() throws Exception {
    List<String> main = List.of(LimitsTest.class.getName());
    assertThat(CappedJvm.run(Path.of("target/fuzz/limits"), "448m", Duration.ofSeconds(80), main))
        .contains("all held");
  }

  /** What the capped process runs. */
  public static void main(String[] args) {
    sizes();
    nesting();
    largeNumbersCostNothing();
    repetitionCostsLinearly();
    System.out.println("all held");
  }

  private static void sizes() {
    refused(" ".repeat(PtxModule.MAX_CHARACTERS + 1), "the limit is 268435456");
    String end = "end\n";
    String full = AREA + end + " ".repeat(ManifestText.MAX_LENGTH - AREA.length() - end.length());
    assertThat(ManifestText.read(full).name()).isEqualTo("a");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> ManifestText.read(full + " "))
        .withMessageContaining("more than 16777216");
  }

  private static void nesting() {
    int most = PtxModule.MAX_NESTING;
    accepted(".entry k " + "{".repeat(most) + "}".repeat(most));
    refused(HEAD + ".entry k " + "{".repeat(most + 1), "deeper than 200");
    String everyPrecedence = "1||1&&1|1^1&1==1<1<<1+1*(";
    accepted(".global .b8 x = " + "(".repeat(most - 1) + 1 + ")".repeat(most - 1) + ";");
    for (String opener : List.of(everyPrecedence, "[", "{", "~", "1?", "a[", "generic(", "1(")) {
      refused(HEAD + ".global .b8 x = " + opener.repeat(MANY), "deeper than 200");
    }
  }

  private static void largeNumbersCostNothing() {
    accepted(
        ".global .b8 x[1<<48]; .entry k { .reg .b32 r<2147483647>; t: .branchtargets l<2147483647>; }");
    accepted(".global .f64 x = 1." + "3".repeat(1 << 20) + ";");
    refused(HEAD + ".global .b8 x[][1<<48] = {1, 2};", "2^48 bytes");
    refused(
        HEAD + ".entry k(.param .b8 x[][1<<48] = {" + "1,".repeat(MANY) + "1}) {}", "2^48 bytes");
  }

  private static void repetitionCostsLinearly() {
    accepted(".entry k {" + "a;".repeat(4 * MANY) + "}");
    accepted(".global .b8 " + "a,".repeat(4 * MANY) + "a;");
    accepted(".global .b8 x = a" + "+1".repeat(MANY) + ";");
    accepted(".section s " + "{".repeat(MANY) + "}".repeat(MANY));
    accepted(many(i -> ".entry " + sameHash(i) + "{}"));
    accepted(many(i -> ".alias " + sameHash(i) + ",f;"));
    accepted(".entry k " + many(i -> "." + sameHash(i) + " ") + "{}");
    String kernels = many(i -> "kernel " + sameHash(i) + "\n");
    assertThat(ManifestText.read(AREA + kernels + "end").kernels()).hasSize(MANY);
  }

  private static String many(IntFunction<String> part) {
    return IntStream.range(0, MANY).mapToObj(part).collect(joining());
  }

  /** "Aa" and "BB" have one hash code, and so has every name of equally many of them. */
  private static String sameHash(int index) {
    return Integer.toBinaryString(MANY | index).replace("0", "Aa").replace("1", "BB");
  }

  private static void accepted(String body) {
    assertThat(PtxSummary.parse(HEAD + body).isa()).hasToString("8.0");
  }

  private static void refused(String text, String cause) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> PtxSummary.parse(text))
        .withMessageContaining(cause);
  }
}
