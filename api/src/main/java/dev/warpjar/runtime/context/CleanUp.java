package dev.warpjar.runtime.context;

/**
 * Marks the stretches in which a thread destroys a device's resources inside its gate. Whatever is
 * called from there, users' callbacks above all, can neither wait for the gate nor start another.
 */
public final class CleanUp {
  private static final ScopedValue<Context> UNDER_WAY = ScopedValue.newInstance();

  private CleanUp() {}

  public static void run(Context context, Runnable steps) {
    ScopedValue.where(UNDER_WAY, context).run(steps);
  }

  /** Runs a callback whose failure must not stop the clean-up around it. */
  public static void runUsersCode(Context context, String what, Runnable callback) {
    try {
      run(context, callback);
    } catch (RuntimeException | Error e) {
      Log.warn(what + " failed.", e);
    }
  }

  public static boolean isUnderWay(Context context) {
    return UNDER_WAY.isBound() && UNDER_WAY.get() == context;
  }
}
