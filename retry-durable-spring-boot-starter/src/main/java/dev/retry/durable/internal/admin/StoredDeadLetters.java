package dev.retry.durable.internal.admin;

import dev.retry.Outcome;
import dev.retry.durable.CallState;
import dev.retry.durable.DeadLetter;
import dev.retry.durable.DeadLetters;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The bean {@link DeadLetters}: a view of the stored calls that are dead. */
public final class StoredDeadLetters implements DeadLetters {

  static final CallCriteria DEAD = CallCriteria.ALL.state(CallState.DEAD);

  private final JdbcDurableCalls calls;

  public StoredDeadLetters(JdbcDurableCalls calls) {
    this.calls = calls;
  }

  @Override
  public List<DeadLetter> list(int limit) {
    return list("", limit);
  }

  @Override
  public List<DeadLetter> list(String afterId, int limit) {
    return calls
        .page(DEAD, JdbcDurableCalls.required(afterId), limit, CallReader.Arguments.ALL)
        .stream()
        .map(StoredDeadLetters::letter)
        .toList();
  }

  @Override
  public boolean redrive(String id) {
    return calls
        .editor()
        .runNow("DeadLetters.redrive", JdbcDurableCalls.required(id), CallState.DEAD);
  }

  @Override
  public boolean discard(String id) {
    return calls
        .editor()
        .cancel("DeadLetters.discard", JdbcDurableCalls.required(id), CallState.DEAD);
  }

  private static DeadLetter letter(CallSnapshot call) {
    return new Letter(
        call.id(),
        call.name(),
        call.arguments(),
        call.attempts(),
        Objects.requireNonNull(call.outcome()),
        call.created(),
        call.lastFailure());
  }

  record Letter(
      String id,
      String name,
      String arguments,
      int attempts,
      Outcome outcome,
      Instant created,
      @Nullable String lastFailure)
      implements DeadLetter {

    /** Leaves out the arguments, which do not belong in a log. */
    @Override
    public String toString() {
      return "DeadLetter[" + id + ", " + name + ", " + outcome + "]";
    }
  }
}
