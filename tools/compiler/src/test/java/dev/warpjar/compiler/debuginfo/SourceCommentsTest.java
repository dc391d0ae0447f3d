package dev.warpjar.compiler.debuginfo;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class SourceCommentsTest {
  /** Returns the comment of the declaration whose name is on the last line. */
  private static DocComment of(String source) {
    return new SourceComments(source).above((int) source.lines().count());
  }

  @Test
  void reachesOverTheLinesOfADeclaration() {
    String head = "template <class T>\n__global__ void\n__launch_bounds__(128)\nk() {}";
    assertThat(of("\uFEFF/**\r\n * One.\r\n * Two.\r\n */\r\n" + head).text())
        .isEqualTo("One.\nTwo.");
    assertThat(of("/// One.\r/// Two.\n" + head).text()).isEqualTo("One.\nTwo.");
  }

  @Test
  void takesNoCommentOfSomethingElse() {
    assertThat(of("// Licence.\n\nvoid k();").text()).isEmpty();
    assertThat(of("/// Of a.\nvoid a();\nvoid k();").text()).isEmpty();
    assertThat(of("int a; // Of a.\nvoid k();").text()).isEmpty();
    assertThat(of("auto s = \"/*\";\n/* Mine. */\nvoid k();").text()).isEqualTo("Mine.");
  }

  @Test
  void nullableNamesLeaveTheText() {
    DocComment comment = of("/// Adds.\n/// @nullable a, b\nvoid k();");
    assertThat(comment.text()).isEqualTo("Adds.");
    assertThat(comment.nullable()).containsExactly("a", "b");
  }
}
