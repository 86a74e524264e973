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

/** Judges a whole cause chain by what the readers find in its links. */
public final class ClientRules implements FailureRules {

  private final Readers readers;

  /** A field, so that a failure which no reader knows allocates nothing. */
  private final Predicate<Throwable> isKnown;

  /**
   * Loads nothing and asks for no bean.
   *
   * @param users asked at each failure, so it should cache
   * @param classes the application's class loader
   */
  public ClientRules(Supplier<List<ResponseReader>> users, @Nullable ClassLoader classes) {
    this.readers = new Readers(users, classes);
    this.isKnown = link -> readers.read(link) != null;
  }

  @Override
  public FailureRule forStatuses(@Nullable Statuses listed) {
    return new FailureRule() {
      @Override
      public Verdict judge(Throwable failure, List<Class<? extends Throwable>> retryOn) {
        List<Reading> chain = read(failure);
        return chain.isEmpty() ? Verdict.NONE : verdict(chain, listed, retryOn);
      }

      @Override
      public @Nullable Duration requestedWait(Throwable failure) {
        return outermost(read(failure), reading -> reading.forbidsRetry() ? null : reading.pause());
      }
    };
  }

  @Override
  public boolean hasStatus(Throwable failure, Statuses listed) {
    String status = outermost(read(failure), Reading::status);
    return status != null && listed.contains(status);
  }

  private static Verdict verdict(
      List<Reading> chain, @Nullable Statuses listed, List<Class<? extends Throwable>> retryOn) {
    if (chain.stream().anyMatch(Reading::forbidsRetry)) {
      return Verdict.NEVER;
    }
    String status = outermost(chain, Reading::status);
    if (status != null && listed != null && !listed.texts().isEmpty()) {
      return listed.contains(status) ? Verdict.RETRY : Verdict.STOP;
    }
    // The application's reader has the last word on the response that its exception wraps.
    boolean answered = false;
    for (Reading found : chain) {
      boolean isResponse = found.status() != null;
      if (!(answered && isResponse) && found.hopeless() && !found.isLifted(chain, retryOn)) {
        return Verdict.STOP;
      }
      answered |= isResponse && found.taught();
    }
    return Verdict.NONE;
  }

  private static <T> @Nullable T outermost(
      List<Reading> chain, Function<Reading, @Nullable T> part) {
    for (int i = 0; i < chain.size(); i++) {
      T value = part.apply(chain.get(i));
      if (value != null) {
        return value;
      }
    }
    return null;
  }

  private List<Reading> read(Throwable failure) {
    Throwable first = Causes.first(failure, isKnown);
    if (first == null) {
      return List.of();
    }
    List<Reading> chain = new ArrayList<>();
    Causes.any(
        first,
        link -> {
          Optional.ofNullable(readers.read(link)).ifPresent(chain::add);
          return false;
        });
    return chain;
  }
}
