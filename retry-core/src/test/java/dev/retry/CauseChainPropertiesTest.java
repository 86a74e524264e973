package dev.retry;

import static dev.retry.Strategy.never;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.retry.internal.policy.Causes;
import java.io.IOException;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;

class CauseChainPropertiesTest {

  enum Link {
    PLAIN(RuntimeException::new),
    WANTED(IOException::new),
    UNWANTED(TimeoutException::new),
    MARKED(ClassificationTest.Declined::new),
    ERROR(LinkageError::new),
    INTERRUPT(InterruptedException::new),
    CANCELLATION(CancellationException::new);

    @SuppressWarnings("ImmutableEnumChecker") // Constructors have no state.
    final Supplier<Throwable> constructor;

    Link(Supplier<Throwable> constructor) {
      this.constructor = constructor;
    }
  }

  /** Mostly plain links, so that one signal deep in a long chain decides. */
  @Provide
  Arbitrary<List<Link>> chains() {
    return Arbitraries.integers()
        .between(0, 40)
        .map(n -> n < Link.values().length ? Link.values()[n] : Link.PLAIN)
        .list()
        .ofMinSize(1)
        .ofMaxSize(20);
  }

  @Property(seed = "5", tries = 1000)
  void theOutcomeDependsOnlyOnWhatIsInTheChainEvenACyclicOne(
      @ForAll("chains") List<Link> links, @ForAll @IntRange(max = 30) int loopsBackTo) {
    Throwable failure = chain(links, loopsBackTo);
    Events events = new Events();
    Retry retry =
        Retry.builder(never())
            .retryOn(IOException.class)
            .doNotRetryOn(TimeoutException.class)
            .rethrowLast()
            .listener(events)
            .build();

    assertThat(catchThrowable(() -> retry.call(new Script(failure)))).isSameAs(failure);
    events.assertFinishedOnce(expected(links), 1, failure);
    assertThat(Retry.isHardStop(failure)).isEqualTo(links.contains(Link.MARKED));
  }

  @Property(seed = "6")
  void everyLinkOfACycleIsSeen(
      @ForAll @IntRange(min = 1, max = 70) int length,
      @ForAll @IntRange(max = 70) int loopsBackTo) {
    Set<Throwable> seen = new HashSet<>();

    assertThat(
            Causes.any(
                chain(Collections.nCopies(length, Link.PLAIN), loopsBackTo),
                link -> !seen.add(link) && seen.size() > length))
        .isFalse();
    assertThat(seen).hasSize(length);
  }

  private static Throwable chain(List<Link> links, int loopsBackTo) {
    List<Throwable> chain = links.stream().map(link -> link.constructor.get()).toList();
    int last = chain.size() - 1;
    for (int i = 0; i < last; i++) {
      chain.get(i).initCause(chain.get(i + 1));
    }
    if (loopsBackTo < last) {
      chain.get(last).initCause(chain.get(loopsBackTo));
    }
    return chain.get(0);
  }

  private static Outcome expected(List<Link> links) {
    if (links.contains(Link.MARKED) || links.contains(Link.ERROR)) {
      return Outcome.HARD_STOP;
    }
    if (links.contains(Link.INTERRUPT) || links.get(0) == Link.CANCELLATION) {
      return Outcome.CANCELLED;
    }
    return links.contains(Link.WANTED) && !links.contains(Link.UNWANTED)
        ? Outcome.ATTEMPTS_EXHAUSTED
        : Outcome.HARD_STOP;
  }
}
