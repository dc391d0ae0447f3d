package dev.warpjar.integration.binding;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.warpjar.DeviceArray;
import dev.warpjar.DeviceGraph;
import dev.warpjar.DeviceStream;
import dev.warpjar.ElementType;
import dev.warpjar.Launch;
import dev.warpjar.Scope;
import dev.warpjar.integration.binding.Structs.Node;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Arrays that kernels reach through structs, tables and variables. */
class StoredArraysTest extends OnDevice {
  private final Structs area = Structs.load(gpu);
  private final DeviceStream stream = gpu.newStream();

  private long usedBytes() {
    gpu.synchronize();
    return gpu.pool().usedBytes();
  }

  private DeviceArray.Of<Node> node(DeviceArray.OfInt values, DeviceArray next) {
    return gpu.upload(Node.TYPE, List.of(new Node(values, next)));
  }

  @Test
  void aReadWaitsForKernelsThatCameThroughAnyNumberOfPointers() {
    var deep = gpu.upload(new int[] {41});
    var list = node(gpu.zeroedInts(1), node(gpu.zeroedInts(1), node(deep, null)));
    area.walk(ONE.on(stream), list, 10);
    assertThat(deep.toArray()).containsExactly(42);
  }

  @Test
  void aVariableKeepsItsArrayAndGivesItBack() {
    var values = gpu.upload(new int[] {41});
    area.head().set(new Node(values, null));
    area.bumpHead(ONE.on(stream));
    assertThat(values.toArray()).containsExactly(42);
    assertThat(area.head().get()).isEqualTo(new Node(values, null));
    values.close();
    area.bumpHead(ONE.on(stream));
    assertThat(usedBytes()).isEqualTo(4);
    area.close();
    assertThat(usedBytes()).isZero();
  }

  @Test
  void aClosedArrayStaysStoredWhenItsElementIsRewritten() {
    var values = gpu.upload(new int[1]);
    var list = node(values, null);
    values.close();
    list.set(0, new Node(list.get(0).values(), null), stream);
    area.walk(ONE.on(stream), list, 1);
    assertThat(usedBytes()).isEqualTo(Node.BYTES + 4);
    list.asBytes().fill((byte) 0, stream);
    assertThat(usedBytes()).isEqualTo(Node.BYTES);
    assertThatThrownBy(() -> list.set(0, new Node(values, null))).hasMessageContaining("is closed");
  }

  @Test
  void aCopyOfATableKeepsWhatTheOriginalDid() {
    var pointers = ElementType.pointerTo(DeviceArray.OfInt.class);
    var copy = gpu.allocate(pointers, 2);
    try (Scope scope = gpu.newScope()) {
      scope
          .upload(pointers, List.of(scope.zeroedInts(1), scope.zeroedInts(2)))
          .copyTo(copy, stream);
    }
    area.bumpAll(Launch.of(1, 2).on(stream), copy.asLongs());
    assertThat(usedBytes()).isEqualTo(16 + 4 + 8);
    copy.close();
    assertThat(usedBytes()).isZero();
  }

  @Test
  void aPointerThatAKernelMovedIsAViewAndOneThatItMadeUpIsEmpty() {
    var values = gpu.upload(new int[] {1, 2, 3, 4});
    var nodes = gpu.upload(Node.TYPE, List.of(new Node(values, null), new Node(values, null)));
    area.advance(ONE, nodes, 0x1000);
    assertThat(nodes.get(0).values().toArray()).containsExactly(3, 4);
    Node unknown = nodes.get(1);
    assertThat(List.of(unknown.values().length(), unknown.values().address()))
        .containsExactly(0L, 0x1000L);
    nodes.set(0, unknown);
    assertThat(nodes.asLongs().toArray()[0]).isEqualTo(0x1000);
  }

  @Test
  void aRingIsReleasedOnceAllOfItIsClosed() {
    var values = gpu.zeroedInts(1);
    var first = node(values, null);
    var second = node(values, first);
    first.set(0, new Node(values, second));
    area.walk(ONE.on(stream), first, 5);
    first.close();
    assertThat(usedBytes()).isEqualTo(2L * Node.BYTES + 4);
    area.walk(ONE.on(stream), second, 5);
    second.close();
    assertThat(values.toArray()).containsExactly(10);
    assertThat(usedBytes()).isEqualTo(4);
  }

  @Test
  void aLongListIsReleasedWithoutRecursion() {
    DeviceArray.Of<Node> head;
    try (var values = gpu.zeroedInts(1)) {
      head = node(values, null);
      for (int i = 0; i < 5000; i++) {
        try (var rest = head) {
          head = node(values, rest);
        }
      }
    }
    head.close();
    assertThat(usedBytes()).isZero();
  }

  @Test
  void aGraphKeepsWhatItCanReachAndWhatItWouldOverwrite() {
    var before = gpu.zeroedInts(1);
    var after = gpu.zeroedInts(1);
    var list = node(before, null);
    DeviceGraph graph =
        stream.recordGraph(
            () -> {
              area.walk(ONE.on(stream), list, 1);
              list.set(0, new Node(after, null), stream);
              assertThatThrownBy(before::toArray).hasMessageContaining("while a graph is recorded");
            });
    before.close();
    list.close();
    graph.launch(stream);
    graph.launch(stream);
    assertThat(after.toArray()).containsExactly(1);
    graph.close();
    assertThat(usedBytes()).isEqualTo(4);
  }
}
