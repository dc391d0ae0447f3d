package dev.warpjar.tck.run;

import static dev.warpjar.model.DriverCodes.ILLEGAL_ADDRESS;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.api.Test;

class ChildJvmTest {
  /** A child whose backend hides a fault, or that dies before it reports. */
  static final class Child {
    private Child() {}

    static void main(String[] arguments) throws IOException {
      if (arguments[0].equals("dies")) {
        System.out.println("last words");
        Runtime.getRuntime().halt(134);
      }
      ChildJvm.serve(new BrokenBackend().onRefusal(ILLEGAL_ADDRESS, _ -> true), arguments);
    }
  }

  private String failureOf(String child) {
    Outcome outcome =
        new ChildJvm(Child.class, child, this).run(Requirement.find("12.3").orElseThrow());
    return ((Outcome.Failed) outcome).stackTrace();
  }

  @Test
  void aFailureInTheChildReachesTheParent() {
    assertThat(failureOf("hides")).contains("nothing was thrown", "ErrorRules.illegalAddress");
  }

  @Test
  void aChildThatDiesFailsWithItsOutput() {
    assertThat(failureOf("dies")).contains("status 134", "last words");
  }
}
