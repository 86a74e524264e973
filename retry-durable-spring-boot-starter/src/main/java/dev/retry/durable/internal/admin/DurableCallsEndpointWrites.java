package dev.retry.durable.internal.admin;

import dev.retry.spring.config.Spelling;
import dev.retry.spring.strategy.StrategyRegistry;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.actuate.endpoint.annotation.DeleteOperation;
import org.springframework.boot.actuate.endpoint.annotation.Selector;
import org.springframework.boot.actuate.endpoint.annotation.WriteOperation;
import org.springframework.boot.actuate.endpoint.web.WebEndpointResponse;
import org.springframework.boot.actuate.endpoint.web.annotation.EndpointWebExtension;

/** {@code POST} and {@code DELETE} on one stored call, and {@code POST} on all that match. */
@EndpointWebExtension(endpoint = DurableCallsEndpoint.class)
public final class DurableCallsEndpointWrites {

  private final JdbcDurableCalls calls;
  private final StrategyRegistry strategies;

  public DurableCallsEndpointWrites(JdbcDurableCalls calls, StrategyRegistry strategies) {
    this.calls = calls;
    this.strategies = strategies;
  }

  @WriteOperation
  public WebEndpointResponse<Map<String, Object>> runNow(@Selector String id) {
    return WebAnswers.write(strategies, () -> calls.runNow(id) ? WebAnswers.done() : whyNotRun(id));
  }

  private WebEndpointResponse<Map<String, Object>> whyNotRun(String id) {
    return calls
        .snapshot(id, CallReader.Arguments.NONE)
        .map(
            call ->
                WebAnswers.refusal(
                    WebAnswers.CONFLICT,
                    "The call cannot be run now: it is "
                        + call.state()
                        + (call.reason() == null ? "." : " (" + call.reason() + ").")))
        .orElseGet(WebAnswers::noSuchCall);
  }

  @DeleteOperation
  public WebEndpointResponse<Map<String, Object>> cancel(@Selector String id) {
    return WebAnswers.write(
        strategies, () -> calls.cancel(id) ? WebAnswers.done() : WebAnswers.noSuchCall());
  }

  /** All parameters are declared optional, so that a missing one gets an answer that names it. */
  @WriteOperation
  @SuppressWarnings(
      "deprecation") // Boot 3.5 knows an optional parameter by Spring's Nullable only.
  public WebEndpointResponse<Map<String, Object>> changeAll(
      @org.springframework.lang.Nullable String action,
      @org.springframework.lang.Nullable String name,
      @org.springframework.lang.Nullable String state,
      @org.springframework.lang.Nullable String key) {
    return WebAnswers.write(
        strategies,
        () -> {
          String verb = required("action", action).strip().toLowerCase(Locale.ROOT);
          // An empty key stays a key. As "any key", a script's empty variable would reach every
          // call.
          var criteria =
              new CallCriteria(
                  required("name", name), key, WebAnswers.state(required("state", state)));
          long count =
              switch (verb) {
                case "run" -> calls.runNow(criteria);
                case "cancel" -> calls.cancel(criteria);
                default ->
                    throw new IllegalArgumentException(
                        "action cannot be \"" + Spelling.brief(verb) + "\". Write run or cancel.");
              };
          return new WebEndpointResponse<>(Map.of("count", count));
        });
  }

  private static String required(String field, @Nullable String value) {
    if (value == null || value.isBlank()) {
      throw new IllegalArgumentException(
          "The field " + field + " is missing. Send action, name and state, and optionally key.");
    }
    return value;
  }
}
