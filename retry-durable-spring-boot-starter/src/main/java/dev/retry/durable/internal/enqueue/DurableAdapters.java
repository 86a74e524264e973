package dev.retry.durable.internal.enqueue;

import dev.retry.durable.Durable;
import dev.retry.durable.internal.json.ArgumentCodec;
import dev.retry.spring.config.Problems;
import dev.retry.spring.method.BeanMethod;
import dev.retry.spring.method.Placement;
import dev.retry.spring.method.RetriedMethod;
import dev.retry.spring.method.ReturnAdapter;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.ProxyMethodInvocation;
import org.springframework.core.ResolvableType;
import org.springframework.scheduling.annotation.Async;

/** Checks each {@link Durable} method that the starter meets, and turns its calls into rows. */
public final class DurableAdapters implements ReturnAdapter.Finder {

  private static final int LONGEST_NAME = 100;

  private final Supplier<CallEnqueuer> store;

  /** The starter asks while it makes other beans, so the store is fetched at the first call. */
  public DurableAdapters(Supplier<CallEnqueuer> store) {
    this.store = store;
  }

  /** Null if the method is not durable. */
  public static @Nullable String nameOf(BeanMethod site) {
    return site.methodAnnotations()
        .filter(found -> Durable.class.equals(found.getType()))
        .findFirst()
        .map(found -> found.getString("value"))
        .orElse(null);
  }

  @Override
  public @Nullable ReturnAdapter find(Placement placement, Problems problems) {
    BeanMethod site = placement.site();
    String name = nameOf(site);
    if (name == null) {
      return null;
    }
    check(name, placement, problems);
    var arguments = new ArgumentCodec(site);
    if (!site.isSuspending()) {
      arguments.check(problems);
    }
    return new ReturnAdapter() {
      @Override
      public @Nullable Object call(RetriedMethod method, ProxyMethodInvocation invocation) {
        store.get().add(name, site, arguments.write(invocation.getArguments()));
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
    };
  }

  private static void check(String name, Placement placement, Problems problems) {
    BeanMethod site = placement.site();
    String start = site.name() + " is @Durable, but ";
    if (name.isBlank() || !name.equals(name.strip()) || name.length() > LONGEST_NAME) {
      problems.add(
          start + "its name is \"" + name + "\".",
          "Write 1 to " + LONGEST_NAME + " characters, with no space at either end.");
    }
    if (site.method().getReturnType() != void.class) {
      problems.add(
          start
              + (site.isSuspending()
                  ? "suspends."
                  : "returns " + site.returnClass().getSimpleName() + "."),
          "Make it a plain void method: the caller is gone by the time it runs.");
    }
    if (!placement.annotation().until().isBlank()) {
      problems.add(
          start + "has until, and there is no result to test.",
          "Remove until, and throw while the work is not done.");
    }
    if (Stream.concat(site.methodAnnotations(), site.typeAnnotations())
        .anyMatch(found -> Async.class.equals(found.getType()))) {
      problems.add(
          start + "also @Async, so a call could be lost before it is stored.",
          "Remove @Async: a durable call returns at once.");
    }
  }
}
