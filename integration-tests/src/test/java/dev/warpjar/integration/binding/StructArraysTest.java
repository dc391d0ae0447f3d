package dev.warpjar.integration.binding;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.warpjar.DeviceGraph;
import dev.warpjar.DeviceStream;
import dev.warpjar.Launch;
import dev.warpjar.Scope;
import dev.warpjar.integration.binding.Structs.Flags;
import dev.warpjar.integration.binding.Structs.Float4;
import dev.warpjar.integration.binding.Structs.Kind;
import dev.warpjar.integration.binding.Structs.Leg;
import dev.warpjar.integration.binding.Structs.Tight;
import dev.warpjar.integration.binding.Structs.Trade;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class StructArraysTest extends OnDevice {
  private final Structs area = Structs.load(gpu);
  private final Scope scope = gpu.newScope();

  private static Trade trade(int i) {
    Leg[] legs = {new Leg((byte) 1, i + 0.5), new Leg((byte) -1, i + 1.5)};
    int[][] grid = {{1, 2, 3}, {4, 5, i}};
    return new Trade(i % 2 == 1, legs, Kind.call, new Float4(1, 2, 3, i), 0.25f, grid, (byte) 'z');
  }

  @Test
  void javaReadsWhatAKernelWrote() {
    var trades = scope.allocate(Trade.TYPE, 3);
    var tights = scope.allocate(Tight.TYPE, 3);
    var flags = scope.zeroed(Flags.TYPE, 3);
    area.make(Launch.of(1, 3), trades, tights, flags);
    assertThat(trades.toList()).containsExactly(trade(0), trade(1), trade(2));
    assertThat(tights.slice(1, 2).toList())
        .containsExactly(new Tight((byte) 't', 1001), new Tight((byte) 't', 1002));
    assertThat(flags.get(2).bytes()).containsExactly(0x52, 0, 0, 0);
  }

  @Test
  void aKernelReadsWhatJavaWrote() {
    var trades = scope.upload(Trade.TYPE, List.of(trade(0), trade(0), trade(0), trade(0)));
    var out = scope.allocateDoubles(4);
    DeviceStream stream = scope.newStream();
    trades.set(1, trade(1));
    trades.set(2, trade(2), stream);
    trades.field(3, Trade.Fields.legs).field(1, Leg.Fields.strike).fill(101.5, stream);
    area.on(stream).total(Launch.of(1, 4), trades, out);
    assertThat(trades.get(2, stream).join()).isEqualTo(trade(2));
    assertThat(out.toArray()).containsExactly(118.75, 120.75, 120.75, 18.75);
  }

  @Test
  void longListsMakeTheRoundTrip() {
    List<Tight> values = IntStream.range(0, 500_000).mapToObj(i -> new Tight((byte) i, i)).toList();
    var array = scope.upload(Tight.TYPE, values);
    assertThat(array.toList().equals(values)).isTrue();
    array.copyFrom(values.reversed());
    assertThat(array.toList().equals(values.reversed())).isTrue();
  }

  @Test
  void aRefusedListLeavesTheArrayAsItWas() {
    var trades = scope.upload(Trade.TYPE, List.of(trade(0), trade(1)));
    assertThatThrownBy(() -> trades.copyFrom(Arrays.asList(trade(5), null)))
        .hasMessageContaining("Element 1");
    assertThatThrownBy(() -> trades.copyFrom(List.of(trade(5))))
        .hasMessageContaining("The list has 1");
    assertThatThrownBy(() -> trades.get(2)).isInstanceOf(IndexOutOfBoundsException.class);
    assertThat(trades.toList()).containsExactly(trade(0), trade(1));
  }

  @Test
  void anArrayOfAnotherStructIsRefusedAndBytesAreNot() {
    var out = scope.allocateDoubles(1);
    var legs = scope.zeroed(Leg.TYPE, 100);
    assertThatThrownBy(() -> area.total(ONE, legs, out))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining(
            "trades points to Trade structs, but was given an array of 100 Leg structs");
    area.total(ONE, legs.asBytes(), out);
    assertThat(out.toArray()).containsExactly(0);
  }

  @Test
  void constantsHaveTheirTypesAndValues() {
    assertThat(
            List.<Object>of(Structs.LANES, Structs.RATE, Structs.MODE, Structs.LARGEST, Structs.ON))
        .containsExactly(3, 0.1f, Kind.put, -1L, true);
  }

  @Test
  void aVendorsPointerCanBeDeclaredNullable() {
    var out = scope.allocateFloats(1);
    area.biased(ONE, new Structs.Vendor(null), out);
    assertThat(out.toArray()).containsExactly(-1);
  }

  @Test
  void aFamilyListsItsInstancesAndChoosesByArguments() {
    var family = area.scaleFamily();
    assertThat(family)
        .map(Object::toString)
        .containsExactly("scale<float, 4, put>", "scale<float, 16, put>", "scale<int, 4, call>");
    var floats = scope.upload(new float[] {1});
    var ints = scope.upload(new int[] {1});
    var byFour = family.get("float", 4, Kind.put);
    byFour.launch(ONE, floats, null);
    area.scaleWhole(ONE, ints, scope.zeroedInts(1));
    assertThat(floats.toArray()).containsExactly(11);
    assertThat(ints.toArray()).containsExactly(2);
    assertThat(byFour.intArgument(1)).isEqualTo(4);
    assertThatThrownBy(() -> byFour.launch(ONE, ints, null))
        .hasMessageContaining("values of scale<float, 4, put> is a OfFloat");
    assertThatThrownBy(() -> family.get("float", 16, "put").launch(ONE, floats, null))
        .hasMessageContaining("(extra)");
    assertThatThrownBy(() -> family.get("double", 4))
        .hasMessageContaining("Choose from [scale<float, 4");
  }

  @Test
  void boundKernelsRunOnTheirStreamUnlessALaunchNamesAnother() {
    DeviceStream stream = scope.newStream();
    var out = scope.zeroedFloats(1);
    var none = new Structs.Vendor(null);
    try (Structs bound = area.on(stream);
        DeviceGraph graph = stream.recordGraph(() -> bound.biased(ONE, none, out))) {
      assertThat(out.toArray()).containsExactly(0);
      graph.launch(stream);
    }
    assertThat(out.toArray()).containsExactly(-1);
    area.biased(ONE, new Structs.Vendor(scope.upload(new float[] {5})), out);
    assertThat(out.toArray()).containsExactly(5);
  }
}
