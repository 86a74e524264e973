package dev.retry.spring.autoconfigure;

import static org.assertj.core.api.Assertions.assertThat;

import dev.retry.spring.Retryable;
import dev.retry.spring.fixture.Apps;
import java.io.EOFException;
import java.lang.reflect.Proxy;
import java.net.SocketException;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.springframework.aot.generate.GenerationContext;
import org.springframework.aot.hint.ExecutableMode;
import org.springframework.aot.hint.MemberCategory;
import org.springframework.aot.hint.ReflectionHints;
import org.springframework.aot.hint.RuntimeHints;
import org.springframework.beans.factory.aot.AotServices;
import org.springframework.beans.factory.aot.BeanFactoryInitializationAotProcessor;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;

class RetryHintsTest {

  public record State(boolean done) {}

  public record Job(State state) {}

  static class Jobs {
    @Retryable(until = "#result.state.done", fallback = "pending")
    public CompletableFuture<Job> poll() {
      return pending();
    }

    private CompletableFuture<Job> pending() {
      return CompletableFuture.completedFuture(new Job(new State(false)));
    }
  }

  @Test
  void whatIsOnlyReachedByNameIsRegistered() throws NoSuchMethodException {
    try (var context = new AnnotationConfigApplicationContext()) {
      Apps.addYaml(
          context.getEnvironment(),
          "retry: {defaults.do-not-retry-on: java.io.EOFException, strategies.api.retry-on: java.net.SocketException}");
      context.register(Jobs.class, RetryAutoConfiguration.class);
      var all = new RuntimeHints();
      context.refreshForAotProcessing(all);
      // The classes that make a real one differ between Spring 6 and 7.
      var generation =
          (GenerationContext)
              Proxy.newProxyInstance(
                  getClass().getClassLoader(),
                  new Class<?>[] {GenerationContext.class},
                  (proxy, getRuntimeHints, none) -> all);

      AotServices.factories().load(BeanFactoryInitializationAotProcessor.class).stream()
          .filter(RetryHints.class::isInstance)
          .forEach(
              processor ->
                  processor.processAheadOfTime(context.getBeanFactory()).applyTo(generation, null));

      ReflectionHints hints = all.reflection();
      assertThat(hints.getTypeHint(EOFException.class)).isNotNull();
      assertThat(hints.getTypeHint(SocketException.class)).isNotNull();
      assertThat(hints.getTypeHint(Jobs.class).methods())
          .anyMatch(
              method ->
                  method.getName().equals("pending") && method.getMode() == ExecutableMode.INVOKE);
      assertThat(Stream.of(Job.class, State.class).map(hints::getTypeHint))
          .allMatch(
              hint -> hint.getMemberCategories().contains(MemberCategory.INVOKE_PUBLIC_METHODS));
    }
  }
}
