package dev.warpjar.compiler.model;

/** Where a build reports. Calls may come from several threads at once. */
public interface BuildLog {
  /** Drops everything. */
  BuildLog SILENT =
      new BuildLog() {
        @Override
        public void info(String message) {}

        @Override
        public void warn(String message) {}
      };

  /** Takes progress and results. */
  void info(String message);

  /** Takes what the user should act on, such as nvcc's warnings. */
  void warn(String message);
}
