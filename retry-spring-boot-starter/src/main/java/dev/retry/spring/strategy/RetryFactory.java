package dev.retry.spring.strategy;

import dev.retry.Retry;
import dev.retry.internal.Engine;
import dev.retry.internal.policy.Causes;
import dev.retry.internal.policy.FailureCase;
import dev.retry.internal.policy.Host;
import dev.retry.internal.spi.AfterCommit;
import dev.retry.internal.spi.CallerContext;
import dev.retry.internal.spi.FailureRule;
import dev.retry.internal.time.Shutdown;
import dev.retry.spring.config.EntryProperties;
import dev.retry.spring.config.EntryWaits;
import dev.retry.spring.config.Logs;
import dev.retry.spring.config.Spelling;
import dev.retry.spring.config.Statuses;
import dev.retry.spring.strategy.NamedStrategy.Use;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Makes a {@link Retry} from a name's keys and the application's beans. */
final class RetryFactory {

  private static final Duration FOR_EVER = Duration.ofNanos(Long.MAX_VALUE);

  private final UserBeans beans;
  private final Shutdown shutdown;
  private final FailureRules rules;
  private final Supplier<CallerContext> context;
  private volatile @Nullable CallObserver observer;

  RetryFactory(
      UserBeans beans, Shutdown shutdown, FailureRules rules, Supplier<CallerContext> context) {
    this.beans = beans;
    this.shutdown = shutdown;
    this.rules = rules;
    this.context = context;
  }

  void observeWith(CallObserver observer) {
    this.observer = observer;
  }

  CallObserver observer() {
    return Objects.requireNonNull(observer, "observeWith comes first");
  }

  /** The retry of a name. Its version must have passed its checks. */
  Retry create(AppliedSettings applied, UserBeans.Parts parts) {
    ResolvedStrategy resolved = applied.resolved();
    EntryProperties keys = resolved.entry().values();
    Retry.Builder builder = Retry.builder(applied.strategy()).name(resolved.name());
    applied.filters().doNotRetryOn().keySet().forEach(builder::doNotRetryOn);
    builder.maxRetryAfter(applied.applies("max-retry-after") ? keys.maxRetryAfter() : FOR_EVER);
    Optional.ofNullable(applied.giveUpAfter()).ifPresent(builder::giveUpAfter);

    if (keys.rethrowLast()) {
      builder.rethrowLast();
    }
    Optional.ofNullable(keys.attemptTimeout()).ifPresent(builder::attemptTimeout);
    Optional.ofNullable(applied.applies("budget") ? resolved.budget() : null)
        .ifPresent(builder::budget);
    Optional.ofNullable(resolved.breaker()).ifPresent(builder::circuitBreaker);
    Optional.ofNullable(parts.clock()).ifPresent(builder::clock);
    Optional.ofNullable(parts.executor()).ifPresent(builder::executor);
    Retry.Builder hosted = Engine.of(builder.build()).hostedBy(new Keys(applied)).toBuilder();
    parts.customizers().forEach(customizer -> customizer.customize(resolved.name(), hosted));
    return hosted.build();
  }

  /** A copy for one use, which follows the name's retry through every change. */
  Retry copyFor(Use use, String name, Retry retry) {
    Retry.Builder builder =
        Engine.of(retry).placed(use.method(), use.retryOn(), use.guard()).toBuilder();
    use.doNotRetryOn().forEach(builder::doNotRetryOn);
    builder.listener(
        observer()
            .listenerFor(
                name,
                Objects.requireNonNullElse(use.method(), CallObserver.NO_METHOD),
                use.durable()));
    beans.listeners().forEach(builder::listener);
    return builder.build();
  }

  private FailureCase caseOf(EntryWaits waits, AppliedSettings applied) {
    List<Class<? extends Throwable>> types = waits.entry().ownTypes();
    Statuses statuses = Statuses.parse(waits.entry().ownStatuses());
    Predicate<Throwable> takes =
        failure ->
            types.stream().anyMatch(type -> Causes.any(failure, type::isInstance))
                || rules.hasStatus(failure, statuses);
    return new FailureCase(
        Spelling.canonical(waits.entry().name()), takes, applied.strategyOf(waits));
  }

  /** The keys for which the builder has no method. */
  private final class Keys implements Host {

    private final String name;
    private final boolean off;
    private final EntryProperties values;
    private final List<FailureCase> cases;
    private final FailureRule rule;

    Keys(AppliedSettings applied) {
      ResolvedStrategy resolved = applied.resolved();
      name = resolved.name();
      off = resolved.isOff();
      values = resolved.entry().values();
      cases = resolved.cases().stream().map(taker -> caseOf(taker, applied)).toList();
      Statuses listed =
          values.retryOnStatus().isEmpty() ? null : Statuses.parse(values.retryOnStatus());
      rule = values.builtInRules() ? rules.forStatuses(listed) : rules.withoutBuiltInRules(listed);
    }

    @Override
    public boolean isOff() {
      return off;
    }

    @Override
    public List<Class<? extends Throwable>> retryOn() {
      return values.retryOn();
    }

    @Override
    public List<FailureCase> cases() {
      return cases;
    }

    @Override
    public FailureRule rule() {
      return rule;
    }

    @Override
    public AfterCommit afterCommit() {
      return values.afterCommit();
    }

    @Override
    public Shutdown shutdown() {
      return shutdown;
    }

    @Override
    public CallerContext capture() {
      return context.get();
    }

    @Override
    public void refused() {
      observer().refused(name);
    }

    @Override
    public void log(Level level, String message) {
      if (level.getSeverity() >= Level.WARNING.getSeverity()) {
        Logs.RETRY.warn(message);
      } else if (level == Level.INFO) {
        Logs.RETRY.info(message);
      } else {
        Logs.RETRY.debug(message);
      }
    }
  }
}
