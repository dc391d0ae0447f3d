package dev.warpjar.tck.reference;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.warpjar.model.Dim3;
import dev.warpjar.model.DriverException;
import dev.warpjar.spi.ClusterLauncher;
import dev.warpjar.spi.CooperativeLauncher;
import dev.warpjar.spi.Driver;
import dev.warpjar.spi.KernelLaunch;
import dev.warpjar.tck.bench.Interceptor;
import dev.warpjar.tck.bench.Interceptor.Call;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Clusters for the kit's own kernels, which only ask about theirs. Their PTX is rewritten to read
 * the answers from a variable that each launch fills.
 */
final class SimulatedClusters implements ClusterLauncher, Interceptor {
  private static final int INVALID_CLUSTER_SIZE = 912;
  private static final int MOST_BLOCKS = 8;
  private static final List<String> REGISTERS =
      List.of("nctaid.x", "nctaid.y", "nctaid.z", "nctarank");

  private final Driver fake;
  private final Map<Long, Long> variableByHandle = new ConcurrentHashMap<>();

  SimulatedClusters(Driver fake) {
    this.fake = fake;
  }

  @Override
  public Object intercept(Call call) {
    if (call.name().equals("loadModule")) {
      String ptx = new String((byte[]) call.argument(1), ISO_8859_1);
      if (ptx.contains("%cluster_")) {
        long module = (long) call.with(1, rewrite(ptx).getBytes(ISO_8859_1)).proceed();
        variableByHandle.put(module, fake.variable(call.number(0), module, "cluster").address());
        return module;
      }
    }
    Object result = call.proceed();
    if (call.name().equals("function") && variableByHandle.containsKey(call.number(1))) {
      variableByHandle.put((long) result, variableByHandle.get(call.number(1)));
    }
    return result;
  }

  private static String rewrite(String ptx) {
    String text = ptx.replaceFirst("\\.address_size 64", "$0\n.global .align 4 .b8 cluster[16];");
    for (int i = 0; i < REGISTERS.size(); i++) {
      text =
          text.replaceAll(
              "mov.b32 (%r\\d+), %cluster_" + REGISTERS.get(i),
              "ld.global.u32 $1, [cluster+" + 4 * i + "]");
    }
    return text.replaceAll(
        "mov.b32 (%r\\d+), %cluster_ctarank;",
        "{ .reg .b32 %width; ld.global.u32 %width, [cluster]; mov.u32 $1, %ctaid.x; rem.u32 $1, $1, %width; }");
  }

  @Override
  public void launchInClusters(
      long context,
      long stream,
      long function,
      KernelLaunch launch,
      Dim3 cluster,
      boolean cooperative) {
    Dim3 grid = launch.grid();
    if (cluster.count() > MOST_BLOCKS
        || grid.x() % cluster.x() + grid.y() % cluster.y() + grid.z() % cluster.z() != 0) {
      throw new DriverException(INVALID_CLUSTER_SIZE, "cuLaunchKernelEx", "");
    }
    Long variable = variableByHandle.get(function);
    long[] answers = {cluster.x(), cluster.y(), cluster.z(), cluster.count()};
    for (int i = 0; variable != null && i < answers.length; i++) {
      fake.fill(context, stream, variable + 4L * i, answers[i], Integer.BYTES, 1);
    }
    if (cooperative) {
      fake.feature(CooperativeLauncher.class)
          .orElseThrow()
          .launchCooperative(context, stream, function, launch);
    } else {
      fake.launch(context, stream, function, launch);
    }
  }
}
