package dev.retry.durable.internal.admin;

import dev.retry.durable.CallFilter;
import dev.retry.durable.DurableCall;
import dev.retry.durable.DurableCalls;
import dev.retry.durable.internal.admin.CallReader.Arguments;
import dev.retry.durable.internal.enqueue.CallIds;
import dev.retry.spring.strategy.KeyText;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;
import org.springframework.util.Assert;

/**
 * The bean {@link DurableCalls}, of which {@code DeadLetters} and the endpoints are views. It
 * exists also where durable calls are switched off, so that the beans that inject it still start.
 */
public final class JdbcDurableCalls implements DurableCalls {

  /** What needs the database. */
  public record Access(CallReader reader, CallEditor editor, IntSupplier runDue) {}

  private final @Nullable Access access;

  /** The access is null under {@code retry.durable.enabled: false}. */
  public JdbcDurableCalls(@Nullable Access access) {
    this.access = access;
  }

  private Access access() {
    if (access == null) {
      throw new IllegalStateException(
          "Stored calls cannot be reached, because retry.durable.enabled is false. Remove that setting, except in a training run.");
    }
    return access;
  }

  @Override
  public String idOf(String name, Object unique) {
    Assert.notNull(name, "The name of a durable call must not be null");
    Assert.notNull(unique, "The unique value of a durable call must not be null");
    String text = KeyText.of(unique);
    if (text == null) {
      throw new IllegalArgumentException(
          "The unique value for \""
              + name
              + "\" is a "
              + unique.getClass().getName()
              + ". Pass "
              + KeyText.ALLOWED
              + ".");
    }
    return CallIds.ofUnique(name, text);
  }

  @Override
  public Optional<DurableCall> find(String id) {
    return snapshot(id, Arguments.ALL).map(DurableCall.class::cast);
  }

  Optional<CallSnapshot> snapshot(String id, Arguments arguments) {
    return access().reader().find(required(id), arguments);
  }

  @Override
  public List<DurableCall> list(CallFilter filter, @Nullable String afterId, int limit) {
    return List.copyOf(page(CallCriteria.of(filter), afterId, limit, Arguments.OF_SMALL_CALLS));
  }

  List<CallSnapshot> page(
      CallCriteria criteria, @Nullable String afterId, int limit, Arguments arguments) {
    Assert.isTrue(limit >= 1, () -> "limit must be at least 1, but is " + limit);
    return access()
        .reader()
        .page(criteria, Objects.requireNonNullElse(afterId, ""), limit, arguments);
  }

  long count(CallCriteria criteria) {
    return access().reader().count(criteria);
  }

  CallEditor editor() {
    return access().editor();
  }

  @Override
  public boolean runNow(String id) {
    return editor().runNow("DurableCalls.runNow", required(id), null);
  }

  @Override
  public long runNow(CallFilter filter) {
    return editor().runAll(withState(filter));
  }

  @Override
  public boolean cancel(String id) {
    return editor().cancel("DurableCalls.cancel", required(id), null);
  }

  @Override
  public long cancel(CallFilter filter) {
    return editor().cancelAll(withState(filter));
  }

  @Override
  public int runDue() {
    return access().runDue().getAsInt();
  }

  static String required(@Nullable String id) {
    if (id == null) {
      throw new IllegalArgumentException("The id of a durable call must not be null");
    }
    return id;
  }

  private static CallCriteria withState(CallFilter filter) {
    CallCriteria criteria = CallCriteria.of(filter);
    Assert.notNull(
        criteria.state(),
        "A filter that changes calls must have a state, so that it cannot reach all of them by mistake. Add one, such as .state(CallState.DEAD).");
    return criteria;
  }
}
