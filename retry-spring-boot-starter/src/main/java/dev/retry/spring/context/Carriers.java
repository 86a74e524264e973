package dev.retry.spring.context;

import dev.retry.internal.Log;
import dev.retry.internal.spi.CallerContext;
import java.lang.System.Logger.Level;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.util.ClassUtils;
import org.springframework.util.function.SingletonSupplier;

/**
 * Combines all carriers. A carrier that fails is logged, and stops neither the others nor the call.
 */
public final class Carriers {

  private final SingletonSupplier<List<Carrier>> all;

  /**
   * The carriers are made on first use, so an application with only blocking calls never makes
   * them.
   */
  public Carriers(Supplier<List<Carrier>> all) {
    this.all = SingletonSupplier.of(all);
  }

  /**
   * Lists the carriers whose libraries are present, the outermost first. The order matters: a
   * tracer's scope writes to the MDC, and our copy of the authentication must replace the original
   * that context-propagation carries.
   */
  public static List<Carrier> available(
      ConfigurableListableBeanFactory beans, @Nullable Carrier innermost) {
    ClassLoader classes = beans.getBeanClassLoader();
    List<Carrier> found = new ArrayList<>();
    if (ClassUtils.isPresent("org.slf4j.MDC", classes)) {
      found.add(new MdcCarrier());
    }
    if (ClassUtils.isPresent("io.micrometer.context.ContextSnapshotFactory", classes)) {
      found.add(new PropagationCarrier());
    }
    if (ClassUtils.isPresent(
        "org.springframework.security.core.context.SecurityContextHolder", classes)) {
      found.add(new SecurityCarrier(beans));
    }
    if (innermost != null) {
      found.add(innermost);
    }
    return found;
  }

  public CallerContext capture() {
    return capture(key -> null);
  }

  public CallerContext capture(Function<Object, @Nullable Object> subscriber) {
    List<CallerContext> parts = new ArrayList<>(4);
    all.obtain().forEach(carrier -> tolerate(() -> parts.add(carrier.capture(subscriber))));
    return () -> {
      Deque<CallerContext.Scope> entered = new ArrayDeque<>(parts.size());
      parts.forEach(part -> tolerate(() -> entered.push(part.enter())));
      return () -> entered.forEach(scope -> tolerate(scope::close));
    };
  }

  private static void tolerate(Runnable step) {
    try {
      step.run();
    } catch (Throwable thrown) {
      Log.fault(Level.WARNING, "Could not carry part of a caller's context", thrown);
    }
  }
}
