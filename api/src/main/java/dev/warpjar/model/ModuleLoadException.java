package dev.warpjar.model;

/** The driver refused a module. {@link #detail} is its JIT log. */
public final class ModuleLoadException extends DriverException {
  private static final long serialVersionUID = 1;

  /** Explains the driver's refusal. */
  public ModuleLoadException(String explanation, DriverException cause) {
    super(explanation, cause);
  }
}
