package dev.retry.durable.internal.enqueue;

import dev.retry.spring.config.Problems;
import dev.retry.spring.method.ArgumentExpression;
import dev.retry.spring.method.BeanMethod;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.config.ConfigurableBeanFactory;
import org.springframework.boot.convert.DurationStyle;

/**
 * A {@code delay} or a {@code deadline}: a fixed duration, or SpEL that gives a time for each call.
 */
interface TimeAttribute {

  /** The far future is reserved: the table marks dead letters and parked rows by such dates. */
  Duration LONGEST = Duration.ofDays(70 * 365);

  /**
   * The moment that the attribute names for one call. It may be in the past.
   *
   * @param start the moment from which a duration counts
   */
  Instant after(Instant start, MethodInvocation call);

  /** Returns null if the text is empty, or after adding a problem. */
  static @Nullable TimeAttribute parse(
      String attribute,
      String text,
      BeanMethod method,
      ConfigurableBeanFactory beans,
      Problems problems) {
    if (text.startsWith("#")) {
      var expression = ArgumentExpression.parse(attribute, text, method, beans, problems);
      checkType(attribute, text, method, problems);
      return expression == null ? null : (start, call) -> evaluate(expression, start, call);
    }
    Duration fixed = duration(attribute, text, method, beans, problems);
    return fixed == null ? null : (start, call) -> start.plus(fixed);
  }

  /**
   * Reads a duration, which may be a placeholder. Null if it is empty, or after adding a problem.
   */
  static @Nullable Duration duration(
      String attribute,
      String text,
      BeanMethod method,
      ConfigurableBeanFactory beans,
      Problems problems) {
    if (text.isEmpty()) {
      return null;
    }
    String subject = method.name() + " has " + attribute + " = \"" + text + "\"";
    String resolved;
    try {
      resolved = Objects.toString(beans.resolveEmbeddedValue(text), "");
    } catch (IllegalArgumentException unresolved) {
      resolved = text;
    }
    if (resolved.contains("${")) {
      problems.add(
          subject + ", but that property is not set.",
          "Set it, or write a default after a colon, such as ${name:24h}.");
      return null;
    }
    Duration duration = read(resolved.replaceAll("\\s", ""));
    boolean mayBeZero = !attribute.equals("deadline");
    if (duration == null
        || duration.isNegative()
        || (duration.isZero() && !mayBeZero)
        || duration.compareTo(LONGEST) > 0) {
      problems.add(
          subject
              + (resolved.equals(text) ? "" : ", that is \"" + resolved + "\"")
              + ", which cannot be used.",
          "Write a positive duration of at most 70 years with its unit, such as 30s, 24h or 7d"
              + (attribute.equals("keep")
                  ? "."
                  : ", or SpEL that starts with # and gives a Duration or an Instant."));
      return null;
    }
    return duration;
  }

  private static @Nullable Duration read(String text) {
    try {
      // Spring would read a bare 24 as milliseconds, which nobody means here.
      return text.matches("\\+?\\d*[1-9]\\d*") ? null : DurationStyle.detectAndParse(text);
    } catch (IllegalArgumentException unreadable) {
      return null;
    }
  }

  /** Start-up knows the type of an expression that is just a parameter. */
  private static void checkType(
      String attribute, String text, BeanMethod method, Problems problems) {
    for (var parameter : method.method().getParameters()) {
      Class<?> type = parameter.getType();
      if (text.equals("#" + parameter.getName())
          && !type.isAssignableFrom(Duration.class)
          && !type.isAssignableFrom(Instant.class)) {
        problems.add(
            method.name()
                + " has "
                + attribute
                + " = \""
                + text
                + "\", which is a "
                + type.getTypeName()
                + ".",
            "Make it give a Duration or an Instant.");
      }
    }
  }

  private static Instant evaluate(
      ArgumentExpression expression, Instant start, MethodInvocation call) {
    Object value = expression.value(call);
    Duration distance =
        value instanceof Instant moment
            ? Duration.between(start, moment)
            : value instanceof Duration duration ? duration : null;
    if (distance == null) {
      throw expression.refusal(
          value == null ? "gave null" : "gave a " + value.getClass().getName(),
          "Make it give a Duration or an Instant.");
    }
    if (distance.compareTo(LONGEST) > 0) {
      throw expression.refusal(
          "gave a time more than 70 years away", "Make it give an earlier one.");
    }
    return distance.compareTo(LONGEST.negated()) < 0 ? start.minus(LONGEST) : start.plus(distance);
  }
}
