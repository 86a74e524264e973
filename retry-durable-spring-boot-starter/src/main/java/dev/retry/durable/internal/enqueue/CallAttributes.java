package dev.retry.durable.internal.enqueue;

import dev.retry.durable.internal.method.DurableDeclaration;
import dev.retry.spring.config.Problems;
import dev.retry.spring.method.ArgumentExpression;
import dev.retry.spring.method.BeanMethod;
import dev.retry.spring.method.RetriedMethod;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.ProxyMethodInvocation;
import org.springframework.beans.factory.config.ConfigurableBeanFactory;

/** The attributes of one durable method, checked at start-up and evaluated for each call. */
final class CallAttributes {

  private static final Duration KEEP_OF_UNIQUE = Duration.ofHours(24);

  /**
   * What the attributes come to for one call. They are fixed from then on.
   *
   * @param delay how long after {@code created} the first attempt is due, never negative
   */
  record Values(
      String id,
      boolean unique,
      @Nullable String key,
      @Nullable String line,
      Instant created,
      Duration delay,
      @Nullable Instant deadline,
      Duration keep) {}

  private final String name;
  private final @Nullable ArgumentExpression orderedBy;
  private final @Nullable ArgumentExpression unique;
  private final @Nullable TimeAttribute delay;
  private final @Nullable TimeAttribute deadline;
  private final Duration keep;

  CallAttributes(
      DurableDeclaration declared,
      BeanMethod method,
      ConfigurableBeanFactory beans,
      Problems problems) {
    name = declared.name();
    orderedBy =
        ArgumentExpression.parse("orderedBy", declared.orderedBy(), method, beans, problems);
    unique = ArgumentExpression.parse("unique", declared.unique(), method, beans, problems);
    Stream.of(orderedBy, unique)
        .filter(Objects::nonNull)
        .forEach(ArgumentExpression::warnIfNeverText);
    delay = TimeAttribute.parse("delay", declared.delay(), method, beans, problems);
    deadline = TimeAttribute.parse("deadline", declared.deadline(), method, beans, problems);
    keep =
        Objects.requireNonNullElse(
            TimeAttribute.duration("keep", declared.keep(), method, beans, problems),
            unique == null ? Duration.ZERO : KEEP_OF_UNIQUE);
    if (!declared.delay().isEmpty() && !declared.orderedBy().isEmpty()) {
      problems.add(
          method.name()
              + " has both delay and orderedBy, but a delayed call would hold up every later call of its line.",
          "Remove one of them, or let a delayed method call an ordered one.");
    }
  }

  /**
   * Evaluates each attribute once.
   *
   * @throws IllegalStateException if an expression throws, or gives a value that cannot be used
   */
  Values evaluate(RetriedMethod method, ProxyMethodInvocation call) {
    Instant now = Instant.now();
    Instant due = delay == null ? now : Collections.max(List.of(now, delay.after(now, call)));
    return new Values(
        idOf(call, now),
        unique != null,
        method.key(call),
        orderedBy == null ? null : orderedBy.text(call),
        now,
        Duration.between(now, due),
        deadline == null ? null : deadline.after(due, call),
        keep);
  }

  private String idOf(ProxyMethodInvocation call, Instant now) {
    if (unique == null) {
      return CallIds.fresh(now);
    }
    String value = unique.text(call);
    if (value == null) {
      throw unique.refusal(
          "gave null", "Pass a value, because the id of the call is made from it.");
    }
    return CallIds.ofUnique(name, value);
  }
}
