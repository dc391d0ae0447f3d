package dev.warpjar.tck.rules;

import dev.warpjar.spi.Backend;
import dev.warpjar.spi.Probe;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Adds providers to those that this thread finds, as a jar on the class path would, until closed.
 */
final class ExtraProviders extends ClassLoader implements AutoCloseable {
  private final @Nullable ClassLoader former = Thread.currentThread().getContextClassLoader();
  private final List<String> names;
  private final Path serviceFile;

  /** A provider that loads, and is never usable. */
  public static class Sound implements Backend {
    @Override
    public String name() {
      return "tck-sound";
    }

    @Override
    public int priority() {
      return Integer.MIN_VALUE;
    }

    @Override
    public Probe probe() {
      return new Probe.Missing("it only tests discovery", "use another");
    }
  }

  /** A provider that cannot be created. */
  public static final class Throwing extends Sound {
    public Throwing() {
      throw new IllegalStateException("on purpose");
    }
  }

  ExtraProviders(Class<?>... providers) throws IOException {
    super(ExtraProviders.class.getClassLoader());
    // ServiceLoader ignores a service file's classes that are in a named module, so define copies.
    for (Class<?> provider : List.of(Sound.class, Throwing.class)) {
      String file = "/" + provider.getName().replace('.', '/') + ".class";
      try (InputStream in = Objects.requireNonNull(provider.getResourceAsStream(file))) {
        byte[] code = in.readAllBytes();
        defineClass(provider.getName(), code, 0, code.length);
      }
    }
    names = Stream.of(providers).map(Class::getName).toList();
    serviceFile = Files.write(Files.createTempFile("warpjar-tck", ".services"), names);
    Thread.currentThread().setContextClassLoader(this);
  }

  @Override
  protected Enumeration<URL> findResources(String name) throws IOException {
    return name.equals("META-INF/services/" + Backend.class.getName())
        ? Collections.enumeration(List.of(serviceFile.toUri().toURL()))
        : Collections.emptyEnumeration();
  }

  @Override
  public void close() throws IOException {
    Thread.currentThread().setContextClassLoader(former);
    Files.delete(serviceFile);
  }
}
