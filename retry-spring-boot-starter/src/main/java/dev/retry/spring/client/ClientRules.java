package dev.retry.spring.client;

import dev.retry.internal.policy.Causes;
import dev.retry.internal.spi.FailureRule;
import dev.retry.internal.spi.FailureRule.Verdict;
import dev.retry.spring.ResponseReader;
import dev.retry.spring.config.Statuses;
import dev.retry.spring.strategy.FailureRules;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Judges a failure by what the readers find in it and in each of its causes. */
public final class ClientRules implements FailureRules {

  private final ExceptionReaders readers;

  /** This lambda is made once, so that a failure which no reader knows allocates nothing. */
  private final Predicate<Throwable> isKnown;

  /**
   * Creates the rules without loading a client library or asking for a bean.
   *
   * @param applicationReaders is asked at each failure, so it should cache its answer
   * @param classLoader the application's class loader
   */
  public ClientRules(
      Supplier<List<ResponseReader>> applicationReaders, @Nullable ClassLoader classLoader) {
    this.readers = new ExceptionReaders(applicationReaders, classLoader);
    this.isKnown = exception -> readers.read(exception, true) != null;
  }

  @Override
  public FailureRule forStatuses(@Nullable Statuses listed) {
    return new StrategyRule(listed, true);
  }

  @Override
  public FailureRule withoutBuiltInRules(@Nullable Statuses listed) {
    return new StrategyRule(listed, false);
  }

  @Override
  public boolean hasStatus(Throwable failure, Statuses listed) {
    String status = statusOf(failure);
    return status != null && listed.contains(status);
  }

  @Override
  public @Nullable String statusOf(Throwable failure) {
    return outermost(readChain(failure, true), ExceptionReading::status);
  }

  /** The rule of one strategy, with its {@code retry-on-status} and {@code built-in-rules}. */
  private final class StrategyRule implements FailureRule {

    private final @Nullable Statuses listed;
    private final boolean builtInRules;

    StrategyRule(@Nullable Statuses listed, boolean builtInRules) {
      this.listed = listed;
      this.builtInRules = builtInRules;
    }

    @Override
    public Verdict judge(Throwable failure, List<Class<? extends Throwable>> retryOn) {
      List<ExceptionReading> chain = readChain(failure, builtInRules);
      if (chain.isEmpty()) {
        return Verdict.NONE;
      }
      if (chain.stream().anyMatch(ExceptionReading::forbidsRetry)) {
        return Verdict.NEVER;
      }
      String status = outermost(chain, ExceptionReading::status);
      if (status != null && listed != null && !listed.texts().isEmpty()) {
        return listed.contains(status) ? Verdict.RETRY : Verdict.STOP;
      }
      return builtInRules && isDefaultHardStop(chain, retryOn) ? Verdict.STOP : Verdict.NONE;
    }

    @Override
    public @Nullable Duration requestedWait(Throwable failure) {
      return outermostWait(readChain(failure, builtInRules));
    }
  }

  private static boolean isDefaultHardStop(
      List<ExceptionReading> chain, List<Class<? extends Throwable>> retryOn) {
    boolean causesAreOverruled = false;
    for (ExceptionReading reading : chain) {
      boolean hopeless =
          switch (reading.prospect()) {
            case UNKNOWN, RETRYABLE -> false;
            case HOPELESS -> true;
            case HOPELESS_WITHOUT_A_WAIT -> outermostWait(chain) == null;
          };
      boolean overruled = causesAreOverruled && reading.isOfAClient();
      if (hopeless && !overruled && !reading.isLifted(chain, retryOn)) {
        return true;
      }
      causesAreOverruled |= reading.overrulesCauses();
    }
    return false;
  }

  private static @Nullable Duration outermostWait(List<ExceptionReading> chain) {
    return outermost(chain, reading -> reading.forbidsRetry() ? null : reading.requestedWait());
  }

  /** Returns the first value that is not null, going from the failure to its root cause. */
  private static <T> @Nullable T outermost(
      List<ExceptionReading> chain, Function<ExceptionReading, @Nullable T> part) {
    for (int i = 0; i < chain.size(); i++) {
      T value = part.apply(chain.get(i));
      if (value != null) {
        return value;
      }
    }
    return null;
  }

  /** Returns a reading for each exception in the cause chain that a reader knows. */
  private List<ExceptionReading> readChain(Throwable failure, boolean builtInWaits) {
    Throwable first = Causes.first(failure, isKnown);
    if (first == null) {
      return List.of();
    }
    List<ExceptionReading> chain = new ArrayList<>();
    Causes.any(
        first,
        exception -> {
          Optional.ofNullable(readers.read(exception, builtInWaits)).ifPresent(chain::add);
          return false;
        });
    return chain;
  }
}
