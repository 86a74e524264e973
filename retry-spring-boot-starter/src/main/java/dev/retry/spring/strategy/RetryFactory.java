package dev.retry.spring.strategy;

import dev.retry.Retry;
import dev.retry.RetryListener;
import dev.retry.internal.Clock;
import dev.retry.internal.Engine;
import dev.retry.internal.policy.Causes;
import dev.retry.internal.policy.FailureCase;
import dev.retry.internal.policy.OneTimeWarnings;
import dev.retry.internal.policy.Policy;
import dev.retry.internal.spi.CallerContext;
import dev.retry.internal.time.Shutdown;
import dev.retry.spring.config.EntryProperties;
import dev.retry.spring.config.EntryWaits;
import dev.retry.spring.config.Logs;
import dev.retry.spring.config.Spelling;
import dev.retry.spring.config.Statuses;
import dev.retry.spring.strategy.NamedStrategy.Use;
import java.lang.System.Logger.Level;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Makes a {@link Retry} from a name's keys and the application's beans. */
final class RetryFactory {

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

  /** Makes the retry for one kind of call. The settings must have passed their checks. */
  Retry create(AppliedSettings applied, UserBeans.Parts parts) {
    Retry configured =
        Engine.of(Retry.of(applied.strategy()))
            .with(
                policy -> {
                  fillFailures(policy, applied);
                  fillLimits(policy, applied);
                  fillSurroundings(policy, applied.resolved().name(), parts);
                });
    Retry.Builder builder = configured.toBuilder();
    parts
        .customizers()
        .forEach(customizer -> customizer.customize(applied.resolved().name(), builder));
    return builder.build();
  }

  private void fillFailures(Policy policy, AppliedSettings applied) {
    EntryProperties keys = applied.resolved().entry().values();
    Statuses listed = keys.retryOnStatus().isEmpty() ? null : Statuses.parse(keys.retryOnStatus());
    policy.rule =
        keys.builtInRules() ? rules.forStatuses(listed) : rules.withoutBuiltInRules(listed);
    policy.configuredRetryOn = keys.retryOn();
    policy.doNotRetryOn = List.copyOf(applied.filters().doNotRetryOn().keySet());
    policy.configuredCases =
        applied.resolved().cases().stream().map(taker -> caseOf(taker, applied)).toList();
    policy.afterCommit = keys.afterCommit();
    policy.rethrowLast = keys.rethrowLast();
  }

  private FailureCase caseOf(EntryWaits taker, AppliedSettings applied) {
    List<Class<? extends Throwable>> types = taker.entry().ownTypes();
    Statuses statuses = Statuses.parse(taker.entry().ownStatuses());
    Predicate<Throwable> takes =
        failure ->
            types.stream().anyMatch(type -> Causes.any(failure, type::isInstance))
                || rules.hasStatus(failure, statuses);
    return new FailureCase(
        Spelling.canonical(taker.entry().name()), takes, applied.strategyOf(taker));
  }

  private static void fillLimits(Policy policy, AppliedSettings applied) {
    EntryProperties keys = applied.resolved().entry().values();
    policy.off = applied.resolved().isOff();
    policy.giveUpAfter = applied.giveUpAfter();
    policy.attemptTimeout = keys.attemptTimeout();
    policy.usesBudget = applied.applies("budget");
    policy.shortensRetryAfter = !applied.applies("max-retry-after");
    policy.maxRetryAfter =
        policy.shortensRetryAfter ? AppliedSettings.STORED_RETRY_AFTER : keys.maxRetryAfter();
  }

  private void fillSurroundings(Policy policy, String name, UserBeans.Parts parts) {
    policy.name = name;
    policy.shutdown = shutdown;
    policy.callerContext = context;
    policy.executor = parts.executor();
    policy.onRefusal = () -> observer().refused(name);
    policy.log = RetryFactory::log;
    if (parts.clock() != null) {
      policy.clock = (Clock) parts.clock();
    }
  }

  /** Makes a copy for one use. The copy follows the name's retry through every change. */
  Retry copyFor(Use use, String name, Retry retry) {
    RetryListener reporter =
        observer()
            .listenerFor(
                name,
                Objects.requireNonNullElse(use.method(), CallObserver.NO_METHOD),
                use.durable());

    var warnings = new OneTimeWarnings();
    Retry copy =
        Engine.of(retry)
            .with(
                policy -> {
                  policy.method = use.method();
                  policy.guard = use.guard();
                  policy.warnings = warnings;
                  if (!use.retryOn().isEmpty()) {
                    policy.configuredRetryOn = use.retryOn();
                  }
                  policy.doNotRetryOn = Policy.join(policy.doNotRetryOn, use.doNotRetryOn());
                  policy.addReporter(reporter);
                  // This edit runs again after start-up, and then adds the listeners themselves.
                  beans.listeners().forEach(policy::addListener);
                });
    // Building refuses a customizer's retryOn that this use would never retry.
    return copy.toBuilder().build();
  }

  private static void log(Level level, String message) {
    if (level.getSeverity() >= Level.WARNING.getSeverity()) {
      Logs.RETRY.warn(message);
    } else if (level == Level.INFO) {
      Logs.RETRY.info(message);
    } else {
      Logs.RETRY.debug(message);
    }
  }
}
