package dev.warpjar.integration.observing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warpjar.Device;
import dev.warpjar.DeviceArray;
import dev.warpjar.Launch;
import dev.warpjar.Scope;
import java.util.List;

/** Two kernels that change an argument, an array behind a stored pointer, and a variable. */
final class Work implements AutoCloseable {
  static final Launch ONE = Launch.of(1, 1);

  final Chores chores;
  final Chores.BumpKernel quick;
  final Chores.BumpKernel slow;
  final DeviceArray.OfInt given;
  private final Scope scope;
  private final DeviceArray.OfInt linked;
  private final DeviceArray.Of<Chores.Link> link;

  Work(Device gpu) {
    scope = gpu.newScope();
    chores = Chores.load(gpu);
    quick = chores.bumpFamily().get(0);
    slow = chores.bumpFamily().get(20000);
    given = scope.upload(new int[] {10});
    linked = scope.upload(new int[] {20});
    link = scope.upload(Chores.Link.TYPE, List.of(new Chores.Link(linked)));
  }

  void run(Chores.BumpKernel kernel, Launch launch) {
    kernel.launch(launch, given, link);
  }

  void assertRuns(int count) {
    assertThat(new int[] {given.toArray()[0], linked.toArray()[0], chores.calls().get()})
        .containsExactly(10 + count, 20 + count, count);
  }

  @Override
  public void close() {
    scope.close();
  }
}
