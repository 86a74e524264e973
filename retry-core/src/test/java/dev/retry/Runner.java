package dev.retry;

import static dev.retry.Waiting.resultOf;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.retry.internal.Engine;
import dev.retry.internal.spi.Invoker;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import java.util.function.Predicate;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Every way of making a call, behind one blocking method, so that a scenario is written once. */
enum Runner {
  BLOCKING,
  /** The operation returns a stage that is already complete. */
  READY_STAGE,
  /** The operation throws in place of returning a failed stage. */
  THROWING_STAGE,
  /** The stage completes on another thread, and wraps its failure in a CompletionException. */
  LATE_STAGE;

  /** Runs a test once with each runner. */
  @Retention(RetentionPolicy.RUNTIME)
  @Target(ElementType.METHOD)
  @ParameterizedTest
  @EnumSource(Runner.class)
  @interface Each {}

  Object call(Retry.Builder retry, Script script) {
    return call(retry.build(), script);
  }

  Object call(Retry retry, Script script) {
    return call(retry, script, null, null);
  }

  Object call(Retry retry, Script script, Predicate<Object> accepted, Fallback fallback) {
    Invoker<Script> invoker =
        invoker(
            this::answer,
            accepted,
            fallback == null ? null : limit -> answer(outcomeOf(fallback, limit)));
    return this == BLOCKING
        ? Engine.of(retry).call(invoker, script)
        : resultOf(Engine.of(retry).callAsync(invoker, script));
  }

  Object callUntil(Retry.Builder retry, Script script, Predicate<Object> accepted) {
    return call(retry.build(), script, accepted, null);
  }

  Object callWithFallback(Retry.Builder retry, Script script, Fallback fallback) {
    return call(retry.build(), script, null, fallback);
  }

  /** How to make an attempt of a script. */
  interface Step {
    Object take(Script script) throws Exception;
  }

  /** Answers a limit. */
  interface Fallback {
    Object recover(RetryLimitExceededException limit) throws Throwable;
  }

  static Invoker<Script> invoker(Step step, Predicate<Object> accepted, Fallback fallback) {
    return new Invoker<>() {
      @Override
      public Object attempt(Script operation, Attempt attempt) throws Exception {
        return step.take(operation);
      }

      @Override
      public Predicate<Object> accepted() {
        return accepted;
      }

      @Override
      public boolean hasFallback() {
        return fallback != null;
      }

      @Override
      public Recovery recovery(
          Script operation, RetryLimitExceededException limit, Throwable failure) {
        return limit == null ? null : () -> fallback.recover(limit);
      }
    };
  }

  private static Script outcomeOf(Fallback fallback, RetryLimitExceededException limit) {
    try {
      return new Script(fallback.recover(limit));
    } catch (Throwable thrown) {
      return new Script(thrown);
    }
  }

  private Object answer(Script script) throws Exception {
    return switch (this) {
      case BLOCKING -> script.call();
      case READY_STAGE -> script.stage();
      case THROWING_STAGE -> completedFuture(script.call());
      case LATE_STAGE -> script.stage().whenCompleteAsync((value, failure) -> {});
    };
  }
}
