package dev.warpjar.junit;

import dev.warpjar.Device;
import java.lang.reflect.Executable;
import java.lang.reflect.Method;
import java.lang.reflect.Parameter;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.extension.ExtensionConfigurationException;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.params.provider.ArgumentsSource;
import org.junit.platform.commons.support.AnnotationSupport;
import org.junit.platform.commons.support.conversion.ConversionSupport;

/** One set of arguments for the parameters of a test that are no {@link Device}. */
record TestArguments(List<@Nullable Object> values) {
  /** Returns the sets that a test's sources give, or one empty set if it has no source. */
  static List<TestArguments> of(ExtensionContext context) {
    Method test = context.getRequiredTestMethod();
    List<ArgumentsSource> sources =
        AnnotationSupport.findRepeatableAnnotations(test, ArgumentsSource.class);
    if (sources.isEmpty()) {
      return List.of(new TestArguments(List.of()));
    }
    List<TestArguments> sets =
        sources.stream()
            .flatMap(source -> SourcedArguments.read(source, context).stream())
            .map(TestArguments::new)
            .toList();
    if (sets.isEmpty()) {
      throw new ExtensionConfigurationException(
          "The sources of " + test.getName() + " give no arguments. Give at least one set.");
    }
    return sets;
  }

  /** Returns the parameters that take arguments, in order. */
  static List<Parameter> parametersOf(Executable test) {
    return Arrays.stream(test.getParameters())
        .filter(parameter -> parameter.getType() != Device.class)
        .toList();
  }

  boolean covers(Parameter parameter) {
    int index = parametersOf(parameter.getDeclaringExecutable()).indexOf(parameter);
    return index >= 0 && index < values.size();
  }

  /** Returns a parameter's argument. Text becomes the parameter's type, as it does in JUnit. */
  @Nullable Object valueOf(Parameter parameter) {
    Executable test = parameter.getDeclaringExecutable();
    Object value = values.get(parametersOf(test).indexOf(parameter));
    value = value instanceof Named<?> named ? named.getPayload() : value;
    return value instanceof String text && !parameter.getType().isInstance(text)
        ? ConversionSupport.convert(
            text, parameter.getType(), test.getDeclaringClass().getClassLoader())
        : value;
  }

  /** Returns what starts a run's name, such as "[33, 7] ". */
  String label() {
    return values.isEmpty() ? "" : Arrays.deepToString(values.toArray()) + " ";
  }
}
