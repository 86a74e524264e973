package dev.retry.migrate.plan;

import dev.retry.migrate.source.Attributes;
import dev.retry.migrate.source.SettingsFile.Document;
import dev.retry.migrate.source.TypeRelations;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.DoublePredicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.openrewrite.java.tree.Flag;
import org.openrewrite.java.tree.JavaType;

/**
 * Works out the attempts, waits and exceptions that one {@code @Retryable} has in spring-retry 2.0.
 */
final class PolicyReader {

  private static final double DEFAULT_DELAY = 1000;
  private static final double DEFAULT_CAP = 30_000;

  private final Attributes retryable;
  private final Attributes backoff;
  private final List<Document> documents;
  private final Amount attempts;
  private final Amount delay;
  private final Amount maxDelay;
  private final Amount multiplier;
  private final Map<String, String> keys = new LinkedHashMap<>();

  private PolicyReader(Attributes retryable, List<Document> documents) {
    this.retryable = retryable;
    this.backoff = retryable.nested("backoff");
    this.documents = documents;
    this.attempts = Amount.read(retryable, "maxAttempts", 3);
    this.delay = Amount.read(backoff, "delay", backoff.number("value", DEFAULT_DELAY));
    this.maxDelay = Amount.read(backoff, "maxDelay", 0);
    this.multiplier = Amount.read(backoff, "multiplier", 0);
  }

  /** The documents tell which values the annotation's placeholders take. */
  static OldPolicy read(
      Attributes retryable, List<Document> documents, @Nullable List<String> listeners) {
    return new PolicyReader(retryable, documents).policy(listeners);
  }

  private static List<JavaType> retried(Attributes retryable) {
    return retryable.list(JavaType.class, "value", "retryFor", "include");
  }

  private static List<JavaType> notRetried(Attributes retryable) {
    return retryable.list(JavaType.class, "noRetryFor", "exclude");
  }

  private OldPolicy policy(@Nullable List<String> listeners) {
    refuseWhatHasNoEquivalent();
    boolean attemptsFit = isAlways(attempts, "\\d+", value -> value >= 1);
    if (attemptsFit) {
      keys.put("max-attempts", attempts.asSetting());
    }
    if (attemptsFit && putWaitKeys()) {
      return new OldPolicy(keys, null, rule(), listeners);
    }
    String limit =
        attemptsFit
            ? ""
            : "attempt >= " + attempts.asCode("Integer") + "\n    ? Strategy.STOP\n    : ";
    return new OldPolicy(
        keys,
        "attempt ->"
            + (limit.isEmpty() && waitCode().length() < 70 ? " " : "\n")
            + limit
            + waitCode(),
        rule(),
        listeners);
  }

  private void refuseWhatHasNoEquivalent() {
    if (retryable.isTrue("stateful")) {
      throw new NotConvertible("its retry is stateful, which counts the attempts across calls");
    }
    if (!retryable.text("interceptor").isEmpty()) {
      throw new NotConvertible(
          "the interceptor bean \""
              + retryable.text("interceptor")
              + "\" decides how it is retried");
    }
    if (attempts.isNumber() && attempts.number() < 1) {
      throw new NotConvertible("its maxAttempts is below 1, so the method is never called");
    }
    for (JavaType type : retried(retryable)) {
      if (TypeRelations.isA(type, TypeRelations.ERROR)
          || TypeRelations.isA(type, "java.lang.InterruptedException")) {
        throw new NotConvertible(
            "it retries "
                + TypeRelations.simpleName(TypeRelations.erasure(type))
                + ", and Retry never retries an Error or an interrupt");
      }
    }
  }

  private boolean isExponential() {
    return !multiplier.isNumber() || multiplier.isLate() || multiplier.number() > 0;
  }

  /** Returns the delay that spring-retry compares with maxDelay, which is its default if late. */
  private Amount comparedDelay() {
    return delay.isLate() ? Amount.of(DEFAULT_DELAY) : delay;
  }

  /** Without a multiplier, a maxDelay above the delay makes each wait a random one between them. */
  private boolean mayBeUniform() {
    return !maxDelay.isLate()
        && !(maxDelay.isNumber() && maxDelay.number() <= 0)
        && !(maxDelay.isNumber()
            && comparedDelay().isNumber()
            && maxDelay.number() <= comparedDelay().number());
  }

  /** Returns the longest exponential wait, or null if it depends on the value of an expression. */
  private @Nullable Amount cap() {
    if (maxDelay.isLate()) {
      return maxDelay;
    }
    if (!mayBeUniform()) {
      return Amount.of(DEFAULT_CAP);
    }
    return (maxDelay.isNumber() && comparedDelay().isNumber())
            || isAlwaysBelow(comparedDelay(), maxDelay, 1)
        ? maxDelay
        : null;
  }

  private String random() {
    String expression = backoff.text("randomExpression");
    return expression.isEmpty() ? String.valueOf(backoff.isTrue("random")) : expression;
  }

  /** Adds the keys for the waits, unless they could differ from spring-retry's or be refused. */
  private boolean putWaitKeys() {
    if (!isAlways(delay, "\\d+", value -> true)) {
      return false;
    }
    Amount first = delay.isNumber() ? Amount.of(Math.max(1, delay.number())) : delay;
    if (!isExponential()) {
      return !mayBeUniform() && putConstant(first);
    }
    Amount cap = cap();
    if (cap == null || !random().equals("false")) {
      return false;
    }
    if (first.isNumber()
        && cap.isNumber()
        && (first.number() >= cap.number() || multiplier.number() <= 1)) {
      return putConstant(Amount.of(Math.max(1, Math.min(first.number(), cap.number()))));
    }
    if (!isAlways(multiplier, "\\d+(\\.\\d+)?", value -> value >= 1)
        || !isAlwaysBelow(first, cap, 0)) {
      return false;
    }
    keys.put("type", "exponential");
    keys.put("delay", first.asDuration());
    keys.put("multiplier", multiplier.asSetting());
    // A written cap would stop start-up if a placeholder raised the delay above it.
    if (first.isNumber() || cap.number() != DEFAULT_CAP) {
      keys.put("max-delay", cap.asDuration());
    }
    keys.put("jitter", "none");
    return true;
  }

  private boolean putConstant(Amount wait) {
    keys.put("type", "constant");
    keys.put("delay", wait.asDuration());
    return true;
  }

  private String waitCode() {
    String first = delay.asCode("Long");
    if (!isExponential()) {
      return mayBeUniform()
          ? "uniformWait(%s, %s)".formatted(first, maxDelay.asCode("Long"))
          : "Duration.ofMillis(Math.max(1, %s))".formatted(first);
    }
    Amount cap = cap();
    String capCode =
        cap != null
            ? cap.asCode("Long")
            : "longestWait(%s, %s)"
                .formatted(comparedDelay().asCode("Long"), maxDelay.asCode("Long"));
    String isRandom =
        random().matches("true|false") ? random() : Amount.evaluation(random(), "null", "Boolean");
    List<String> arguments =
        List.of("attempt", first, multiplier.asCode("Double"), capCode, isRandom);
    String inOneLine = String.join(", ", arguments);
    return "growingWait("
        + (inOneLine.length() < 70
            ? inOneLine
            : "\n        " + String.join(",\n        ", arguments))
        + ")";
  }

  /**
   * Whether it is a number, or a placeholder whose known values have the form and pass the test.
   */
  private boolean isAlways(Amount amount, String form, DoublePredicate test) {
    if (amount.isNumber()) {
      return test.test(amount.number());
    }
    return amount.placeholder().isPresent()
        && profiles().stream()
            .flatMap(profile -> valueOf(amount, profile).stream())
            .allMatch(value -> value.matches(form) && test.test(Double.parseDouble(value)));
  }

  private boolean isAlwaysBelow(Amount low, Amount high, int byAtLeast) {
    if (!isAlways(low, "\\d+", value -> true) || !isAlways(high, "\\d+", value -> true)) {
      return false;
    }
    return profiles().stream()
        .allMatch(
            profile ->
                valueOf(low, profile)
                    .flatMap(
                        a ->
                            valueOf(high, profile)
                                .map(
                                    b ->
                                        Double.parseDouble(b) - Double.parseDouble(a) >= byAtLeast))
                    .orElse(true));
  }

  private static Optional<String> valueOf(Amount amount, List<Document> profile) {
    return amount.isNumber()
        ? Optional.of(amount.asSetting())
        : amount.placeholder().flatMap(one -> one.valueIn(profile));
  }

  /** Returns the settings as they are with no file at all, and with each document on top. */
  private List<List<Document>> profiles() {
    List<List<Document>> profiles = new ArrayList<>();
    profiles.add(List.of());
    documents.forEach(
        top -> profiles.add(Stream.concat(Stream.of(top), documents.stream()).toList()));
    return profiles;
  }

  /**
   * With one list of classes, both libraries search the whole chain of causes. With two,
   * spring-retry lets the outermost match decide, while in Retry any match of the second list wins.
   */
  private OldPolicy.@Nullable Rule rule() {
    List<JavaType> retried = retried(retryable);
    List<JavaType> notRetried = notRetried(retryable);
    String expression = retryable.text("exceptionExpression");
    if (expression.isEmpty() && (retried.isEmpty() || notRetried.isEmpty())) {
      return null;
    }
    return new OldPolicy.Rule(
        retried.stream().map(PolicyReader::nameInRule).toList(),
        retried.isEmpty() ? List.of() : notRetried.stream().map(PolicyReader::nameInRule).toList(),
        expression.isEmpty() ? null : Amount.evaluation(expression, "failure", "Boolean"));
  }

  private static String nameInRule(JavaType type) {
    for (JavaType next = type;
        next instanceof JavaType.FullyQualified named;
        next = named.getOwningClass()) {
      if (!named.hasFlags(Flag.Public)) {
        throw new NotConvertible(
            "its rule on exceptions needs a RetryCustomizer bean, which cannot name "
                + TypeRelations.simpleName(TypeRelations.erasure(named))
                + " until that class is public");
      }
    }
    return TypeRelations.sourceName(type);
  }
}
