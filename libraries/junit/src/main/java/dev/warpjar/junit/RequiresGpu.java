package dev.warpjar.junit;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * Skips a test or a class, with each backend's reason, unless a real GPU is usable. A {@link
 * KernelTest} under it does not run on the fake.
 */
@Documented
@Inherited
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.TYPE, ElementType.METHOD})
@ExtendWith(GpuCondition.class)
@SuppressWarnings("exports") // Only JUnit touches the extension.
public @interface RequiresGpu {}
