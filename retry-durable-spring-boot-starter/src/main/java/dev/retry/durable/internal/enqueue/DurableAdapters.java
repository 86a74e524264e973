package dev.retry.durable.internal.enqueue;

import dev.retry.durable.Durable;
import dev.retry.durable.internal.json.ArgumentCodec;
import dev.retry.durable.internal.method.DurableDeclaration;
import dev.retry.spring.config.Problems;
import dev.retry.spring.method.BeanMethod;
import dev.retry.spring.method.RetriedMethod;
import dev.retry.spring.method.RetryDeclaration;
import dev.retry.spring.method.ReturnAdapter;
import dev.retry.spring.strategy.NamedStrategy;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.ProxyMethodInvocation;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.core.ResolvableType;
import org.springframework.scheduling.annotation.Async;

/** Checks each {@link Durable} method that the starter meets, and turns its calls into rows. */
public final class DurableAdapters implements ReturnAdapter.Finder {

  private static final int LONGEST_NAME = 100;

  private final ObjectProvider<CallEnqueuer> enqueuer;
  private final ConfigurableListableBeanFactory beans;
  private volatile @Nullable CallEnqueuer fetched;

  /**
   * The starter asks for adapters while it makes other beans, so the enqueuer is fetched at the
   * first call. There is none under {@code retry.durable.enabled: false}.
   */
  public DurableAdapters(
      ObjectProvider<CallEnqueuer> enqueuer, ConfigurableListableBeanFactory beans) {
    this.enqueuer = enqueuer;
    this.beans = beans;
  }

  @Override
  public @Nullable ReturnAdapter find(RetryDeclaration placement, Problems problems) {
    BeanMethod beanMethod = placement.beanMethod();
    DurableDeclaration declared = DurableDeclaration.of(beanMethod, placement);
    if (declared == null) {
      return null;
    }
    check(declared.name(), placement, problems);
    var attributes = new CallAttributes(declared, beanMethod, beans, problems);
    var arguments = new ArgumentCodec(beanMethod);
    if (!beanMethod.isSuspending()) {
      arguments.check(problems);
    }
    return new ReturnAdapter() {
      @Override
      public @Nullable Object call(RetriedMethod method, ProxyMethodInvocation invocation) {
        enqueuerFor(beanMethod)
            .store(
                declared,
                method,
                attributes.evaluate(method, invocation),
                arguments.write(invocation.getArguments()));
        return null;
      }

      @Override
      public ResolvableType result(BeanMethod unused) {
        return ResolvableType.forClass(void.class);
      }

      @Override
      public boolean isDurable() {
        return true;
      }

      @Override
      public NamedStrategy.Stored stored(BeanMethod unused) {
        return new NamedStrategy.Stored(declared.name(), declared.hasDeadline());
      }
    };
  }

  private CallEnqueuer enqueuerFor(BeanMethod method) {
    CallEnqueuer found = fetched != null ? fetched : enqueuer.getIfAvailable();
    if (found == null) {
      throw new IllegalStateException(
          "The call of "
              + method.name()
              + " was not stored: retry.durable.enabled is false. Remove that setting, except in a training run.");
    }
    fetched = found;
    return found;
  }

  private static void check(String name, RetryDeclaration placement, Problems problems) {
    BeanMethod beanMethod = placement.beanMethod();
    String start = beanMethod.name() + " is @Durable, but ";
    if (name.isBlank() || !name.equals(name.strip()) || name.length() > LONGEST_NAME) {
      problems.add(
          start + "its name is \"" + name + "\".",
          "Write 1 to " + LONGEST_NAME + " characters, with no space at either end.");
    }
    if (beanMethod.method().getReturnType() != void.class) {
      problems.add(
          start
              + (beanMethod.isSuspending()
                  ? "suspends."
                  : "returns " + beanMethod.returnClass().getSimpleName() + "."),
          "Make it a plain void method: the caller is gone by the time it runs.");
    }
    if (!placement.annotation().until().isBlank()) {
      problems.add(
          start + "has until, and there is no result to test.",
          "Remove until, and throw while the work is not done.");
    }
    if (Stream.concat(beanMethod.methodAnnotations(), beanMethod.typeAnnotations())
        .anyMatch(found -> Async.class.equals(found.getType()))) {
      problems.add(
          start + "also @Async, so a call could be lost before it is stored.",
          "Remove @Async: a durable call returns at once.");
    }
  }
}
