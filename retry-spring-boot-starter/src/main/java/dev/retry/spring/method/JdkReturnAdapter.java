package dev.retry.spring.method;

import dev.retry.spring.config.Logs;
import dev.retry.spring.config.Problems;
import java.lang.reflect.Modifier;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.ProxyMethodInvocation;
import org.springframework.core.ReactiveAdapterRegistry;
import org.springframework.core.ResolvableType;
import org.springframework.scheduling.annotation.Async;

/** The adapters for plain values and for the JDK's futures. */
public enum JdkReturnAdapter implements ReturnAdapter {
  BLOCKING,
  FUTURE,
  /**
   * For {@code @Async} methods. Spring holds the executor's thread until the future is done, so all
   * attempts run on that thread.
   */
  ASYNC;

  /** Chooses the adapter for a method that no other adapter has taken. */
  public static ReturnAdapter of(
      BeanMethod beanMethod, BooleanSupplier asyncIsEnabled, Problems problems) {
    Class<?> returned = beanMethod.returnClass();
    if (beanMethod.usesCoroutines()) {
      problems.add(
          beanMethod.name()
              + " uses Kotlin coroutines, which Spring can only intercept through Reactor.",
          "Add org.jetbrains.kotlinx:kotlinx-coroutines-reactor.");
    } else if (Future.class.isAssignableFrom(returned)
        && beanMethod.annotation(Async.class.getName()) != null
        && asyncIsEnabled.getAsBoolean()) {
      return ASYNC;
    } else if (returned == CompletableFuture.class || returned == CompletionStage.class) {
      return FUTURE;
    } else if (completesLater(returned)) {
      Logs.RETRY.warn(
          beanMethod.name()
              + " returns "
              + returned.getName()
              + ", so only a throw is retried and not a failure that comes later. Return CompletableFuture, CompletionStage, Mono or Flux.");
    }
    return BLOCKING;
  }

  private static boolean completesLater(Class<?> returned) {
    return Future.class.isAssignableFrom(returned)
        || CompletionStage.class.isAssignableFrom(returned)
        || (!returned.isPrimitive()
            && Modifier.isAbstract(returned.getModifiers())
            && ReactiveAdapterRegistry.getSharedInstance().getAdapter(returned) != null);
  }

  @Override
  @SuppressWarnings("FutureReturnValueIgnored") // The proxy returns the future to the caller.
  public @Nullable Object call(RetriedMethod method, ProxyMethodInvocation invocation) {
    if (this == FUTURE) {
      return method.engine().callAsync(method, invocation);
    }
    Object value = method.engine().call(method, invocation);
    return this == BLOCKING ? value : CompletableFuture.completedFuture(value);
  }

  @Override
  public @Nullable Object adapt(@Nullable Object returned) throws Throwable {
    if (this != ASYNC || returned == null) {
      return returned;
    }
    var future = (Future<?>) returned;
    try {
      return future.get();
    } catch (ExecutionException failed) {
      throw Objects.requireNonNullElse(failed.getCause(), failed);
    } catch (InterruptedException interrupt) {
      future.cancel(true);
      Thread.currentThread().interrupt();
      throw interrupt;
    }
  }

  @Override
  public ResolvableType result(BeanMethod beanMethod) {
    return this == BLOCKING ? beanMethod.returnType() : beanMethod.returnType().getGeneric(0);
  }

  @Override
  public boolean isBlocking() {
    return this == BLOCKING;
  }
}
