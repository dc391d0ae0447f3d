package dev.warpjar;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.warpjar.model.DeviceFaultException;
import java.io.IOException;
import java.io.InputStream;
import java.lang.ref.WeakReference;
import java.util.concurrent.FutureTask;
import java.util.function.BiConsumer;
import org.junit.jupiter.api.Test;

/** Warpjar in a shared class loader keeps nothing of an application that has closed its device. */
class UndeployTest {
  /** Is defined anew in a loader of its own, and so may use only what is public. */
  public static final class Application implements BiConsumer<Device, Runnable> {
    private static final InheritableThreadLocal<Object> INHERITED = new InheritableThreadLocal<>();

    public Application() {}

    @Override
    public void accept(Device gpu, Runnable fault) {
      INHERITED.set(this);
      try (gpu) {
        gpu.upload(new byte[8 << 20]).toArray();
        gpu.allocateInts(1).fill(1);
        fault.run();
        assertThatExceptionOfType(DeviceFaultException.class).isThrownBy(gpu::synchronize);
      } finally {
        INHERITED.remove();
      }
    }
  }

  private static final class OwnLoader extends ClassLoader {
    Class<?> define(Class<?> original) throws IOException {
      String file = "/" + original.getName().replace('.', '/') + ".class";
      try (InputStream in = original.getResourceAsStream(file)) {
        byte[] code = in.readAllBytes();
        return defineClass(original.getName(), code, 0, code.length);
      }
    }
  }

  @Test
  void itsLoaderIsCollectedAfterALargeCopyAndAFault() throws Exception {
    WeakReference<ClassLoader> loader = runApplication();
    for (int i = 0; i < 100 && loader.get() != null; i++) {
      System.gc();
    }
    assertThat(loader.get()).isNull();
  }

  @SuppressWarnings("unchecked")
  private static WeakReference<ClassLoader> runApplication() throws Exception {
    OwnLoader loader = new OwnLoader();
    var application =
        (BiConsumer<Device, Runnable>)
            loader.define(Application.class).getConstructor().newInstance();
    ManualDriver driver = new ManualDriver();
    FutureTask<Void> run =
        new FutureTask<>(
            () ->
                application.accept(
                    Device.open(ManualDriver.backendOf(driver)), () -> driver.fault(700)),
            null);
    Thread thread = new Thread(run);
    thread.setContextClassLoader(loader);
    thread.start();
    thread.join();
    run.get();
    return new WeakReference<>(loader);
  }
}
