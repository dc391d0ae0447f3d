package dev.warpjar.junit;

import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Method;
import java.lang.reflect.Parameter;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.ExtensionConfigurationException;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.ArgumentsProvider;
import org.junit.jupiter.params.provider.ArgumentsSource;
import org.junit.jupiter.params.support.AnnotationConsumerInitializer;
import org.junit.jupiter.params.support.ParameterDeclaration;
import org.junit.jupiter.params.support.ParameterDeclarations;
import org.junit.platform.commons.support.ReflectionSupport;

/** Asks one of JUnit's providers. This needs JUnit 5.13, so only tests with a source load it. */
record SourcedArguments(Method test) implements ParameterDeclarations {
  static List<List<@Nullable Object>> read(ArgumentsSource source, ExtensionContext context) {
    Method test = context.getRequiredTestMethod();
    ArgumentsProvider provider =
        AnnotationConsumerInitializer.initialize(
            test, ReflectionSupport.newInstance(source.value()));
    try (Stream<? extends Arguments> sets =
        provider.provideArguments(new SourcedArguments(test), context)) {
      return sets.map(set -> Arrays.<@Nullable Object>asList(set.get())).toList();
    } catch (Exception e) {
      throw new ExtensionConfigurationException(
          "A source of %s failed: %s".formatted(test.getName(), e.getMessage()), e);
    }
  }

  @Override
  public List<ParameterDeclaration> getAll() {
    List<Parameter> parameters = TestArguments.parametersOf(test);
    return IntStream.range(0, parameters.size())
        .<ParameterDeclaration>mapToObj(i -> new Declaration(parameters.get(i), i))
        .toList();
  }

  @Override
  public Optional<ParameterDeclaration> getFirst() {
    return get(0);
  }

  @Override
  public Optional<ParameterDeclaration> get(int index) {
    return getAll().stream().skip(index).findFirst();
  }

  @Override
  public AnnotatedElement getSourceElement() {
    return test;
  }

  @Override
  public String getSourceElementDescription() {
    return "method [" + test.toGenericString() + "]";
  }

  private record Declaration(Parameter parameter, int index) implements ParameterDeclaration {
    @Override
    public AnnotatedElement getAnnotatedElement() {
      return parameter;
    }

    @Override
    public Class<?> getParameterType() {
      return parameter.getType();
    }

    @Override
    public int getParameterIndex() {
      return index;
    }

    @Override
    public Optional<String> getParameterName() {
      return Optional.of(parameter.getName()).filter(_ -> parameter.isNamePresent());
    }
  }
}
