package dev.retry;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

/** What a guard is told of each attempt. */
class GuardTest extends Fixture {

  private final RecordingGuard guard = new RecordingGuard();
  private final Retry retry = guard.watching(attempts(3).executor(Runnable::run));

  @Test
  void aFirstSuccessNeedsNoWatchOfItsOwn() {
    retry.run(() -> guard.heard.add("attempt"));

    assertThat(guard.heard).containsExactly("enter", "attempt", "exit");
  }

  @Test
  void aBlockingAttemptThatMayBeJudgedKeepsItsWatch() {
    Runner.BLOCKING.call(retry, new Script(down, "ok"));

    assertThat(guard.heard)
        .containsExactly("enter", "keep", "exit", "retrying", "enter", "keep", "exit");
  }

  @Test
  void aRejectedValueIsRetriedWhateverWasCommitted() {
    guard.committed = true;

    assertThat(Runner.BLOCKING.call(retry, new Script("soon", "ok"), "ok"::equals, null))
        .isEqualTo("ok");
    assertThat(guard.heard).startsWith("enter", "keep", "exit", "retrying");
  }

  @Test
  void anAsynchronousAttemptIsWatchedWhileItIsCalledAndWhileItIsListenedTo() {
    assertThat(retry.callAsync(() -> completedFuture("ok"))).isCompletedWithValue("ok");

    assertThat(guard.heard).containsExactly("enter", "exit", "enter", "exit");
  }

  @Runner.Each
  void theLastAttemptIsNotAnnouncedAsRetried(Runner runner) {
    limitOf(() -> runner.call(retry, Script.failing()));

    assertThat(guard.heard).filteredOn("retrying"::equals).hasSize(2);
  }
}
