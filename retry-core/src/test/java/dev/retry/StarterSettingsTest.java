package dev.retry;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.retry.internal.Engine;
import dev.retry.internal.call.FailureHistory;
import dev.retry.internal.policy.Policy;
import dev.retry.internal.spi.AfterCommit;
import dev.retry.internal.spi.FailureRule;
import dev.retry.internal.spi.Guard;
import java.io.EOFException;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.logging.LogRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The settings that only a starter can give to a retry. */
class StarterSettingsTest extends Fixture {

  private static Consumer<Policy> ruledBy(FailureRule rule) {
    return policy -> policy.rule = rule;
  }

  private static Retry placed(Retry.Builder builder, Guard guard) {
    return Engine.of(ofMethod(builder)).with(policy -> policy.guard = guard);
  }

  /** Forbids what passes the test. */
  private record Veto(Predicate<Throwable> test) implements Guard.Watch {
    @Override
    public void enter() {}

    @Override
    public void exit() {}

    @Override
    public boolean forbids(Throwable failure, AfterCommit afterCommit) {
      return test.test(failure);
    }
  }

  @Runner.Each
  void messagesNameThePlaceAndCopiesKeepIt(Runner runner) {
    Retry retry = placed(attempts(1), Guard.NONE);

    assertThatThrownBy(() -> runner.call(retry.toBuilder().name("payments"), new Script(down)))
        .hasMessageStartingWith("Orders.place (payments) gave up after 1 attempt:");
    assertThat(events.failures.get(0).method()).isEqualTo("Orders.place");
    assertThat(events.finishes.get(0).method()).isEqualTo("Orders.place");
  }

  @Runner.Each
  void aDefaultStopIsAHardStopThatKnowsTheRetryOnTypes(Runner runner) {
    FailureRule rule =
        (failure, retryOn) ->
            retryOn.contains(failure.getClass())
                ? FailureRule.Verdict.STOP
                : FailureRule.Verdict.NONE;
    Retry retry = with(attempts(3).retryOn(IOException.class), ruledBy(rule));

    assertThatThrownBy(() -> runner.call(retry, new Script(new FileNotFoundException(), down)))
        .isSameAs(down);
    events.assertFinishedOnce(Outcome.HARD_STOP, 2, down);
  }

  @ParameterizedTest
  @CsvSource({"NEVER, 1, 1", "RETRY, 3, 5", "STOP, 1, 5", "NONE, 1, 5"})
  void aCaseBeatsEveryVerdictButNever(FailureRule.Verdict verdict, int withoutCase, int withCase) {
    Retry retry =
        with(attempts(3).retryOn(EOFException.class), ruledBy((failure, retryOn) -> verdict));
    Script plain = new Script(down);
    Script taken = new Script(down);

    var unused = catchThrowable(() -> retry.call(plain));
    Retry cased =
        retry.toBuilder().on(IOException.class, Strategy.maxAttempts(5, Strategy.always())).build();
    unused = catchThrowable(() -> cased.call(taken));

    assertThat(List.of(plain.calls(), taken.calls())).containsExactly(withoutCase, withCase);
  }

  @Runner.Each
  void aBlockingVetoStopsOnlyBlockingCalls(Runner runner) {
    Retry retry = placed(attempts(3), channel -> new Veto(failure -> channel == null));

    assertThat(catchThrowable(() -> runner.call(retry, new Script(down, "ok"))))
        .isSameAs(runner == Runner.BLOCKING ? down : null);
  }

  @Runner.Each
  void aGuardsVetoIsAHardStopAndIsOnlyAskedAboutWhatWouldBeRetried(Runner runner) {
    List<Throwable> asked = new CopyOnWriteArrayList<>();
    Retry retry = placed(attempts(3), channel -> new Veto(asked::add));

    for (Throwable thrown : List.of(down, new DoNotRetryException("no"))) {
      assertThatThrownBy(() -> runner.call(retry, new Script(thrown))).isSameAs(thrown);
    }
    assertThat(asked).containsExactly(down);
  }

  @Runner.Each
  void aGuardThatThrowsStopsTheCallWithItsOwnFailure(Runner runner) {
    var bug = new IllegalStateException();
    Retry retry = placed(attempts(3), channel -> new Veto(failure -> Script.raise(bug)));

    assertThatThrownBy(() -> runner.call(retry, new Script(down))).isSameAs(down);
    assertThat(logged).map(LogRecord::getThrown).containsExactly(bug);
  }

  @Test
  void aDiscardedValueIsClosed() {
    Resource resource = new Resource();
    FailureHistory.discard(resource);

    assertThat(resource.closes()).isEqualTo(1);
  }
}
