package dev.warpjar.it.tck;

import dev.warpjar.junit.RequiresGpu;
import dev.warpjar.tck.BackendTck;

@RequiresGpu
class JcudaTckTest extends BackendTck {
  @Override
  protected String backendName() {
    return "jcuda";
  }
}
