package dev.warpjar.blas;

import dev.warpjar.spi.toolkit.Gemm;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What one stream keeps: the libraries' handles, a workspace and plans. Its lock guards it all. */
final class Lane {
  /** A service whose batch size varies would otherwise collect plans for ever. */
  private static final int MAX_PLANS = 1024;

  final ReentrantLock lock = new ReentrantLock();
  final PlanKey key = new PlanKey();
  final Workspace workspace = new Workspace();
  final TensorMapCache maps = new TensorMapCache();

  private final Map<Gemm.Library, Gemm> handles = new EnumMap<>(Gemm.Library.class);
  private final LinkedHashMap<PlanKey, Plan> plans = new LinkedHashMap<>(16, 0.75f, true);
  private int tuningsSeen;

  Gemm handle(Gemm.Library library, Function<Gemm.Library, Gemm> open) {
    return handles.computeIfAbsent(library, open);
  }

  /** Returns the plan for {@link #key}, unless there is none or it may predate a tuning. */
  @Nullable Plan cachedPlan(int tunings) {
    if (tunings != tuningsSeen) {
      tuningsSeen = tunings;
      forgetPlans();
    }
    return plans.get(key);
  }

  void remember(PlanKey copy, Plan plan) {
    plans.put(copy, plan);
    if (plans.size() > MAX_PLANS) {
      plans.pollFirstEntry().getValue().close();
    }
  }

  private void forgetPlans() {
    plans.values().forEach(Plan::close);
    plans.clear();
  }

  /** Destroys the handles, which may wait for the device to fall idle. */
  void destroyHandles() {
    forgetPlans();
    handles.values().forEach(Gemm::close);
    handles.clear();
  }
}
