package dev.retry.durable.internal.admin;

import dev.retry.durable.DurableCall;
import dev.retry.spring.config.Spelling;
import dev.retry.spring.strategy.StrategyRegistry;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.actuate.endpoint.annotation.ReadOperation;
import org.springframework.boot.actuate.endpoint.annotation.Selector;
import org.springframework.boot.actuate.endpoint.web.WebEndpointResponse;
import org.springframework.boot.actuate.endpoint.web.annotation.WebEndpoint;
import org.springframework.util.Assert;
import org.springframework.util.StringUtils;

/** Shows stored calls. Their arguments are the application's data, and stay out unless allowed. */
@WebEndpoint(id = DurableCallsEndpoint.ID)
@SuppressWarnings("deprecation") // Boot 3.5 knows an optional parameter by Spring's Nullable only.
public final class DurableCallsEndpoint {

  public static final String ID = "durablecalls";

  private final JdbcDurableCalls calls;
  private final StrategyRegistry strategies;

  public DurableCallsEndpoint(JdbcDurableCalls calls, StrategyRegistry strategies) {
    this.calls = calls;
    this.strategies = strategies;
  }

  /** Answers with a page of the calls that match or, for {@code count=true}, with their number. */
  @ReadOperation
  public WebEndpointResponse<Map<String, Object>> page(
      @org.springframework.lang.Nullable String name,
      @org.springframework.lang.Nullable String key,
      @org.springframework.lang.Nullable String unique,
      @org.springframework.lang.Nullable String state,
      @org.springframework.lang.Nullable String after,
      @org.springframework.lang.Nullable String limit,
      @org.springframework.lang.Nullable String count) {
    try {
      var criteria =
          new CallCriteria(
              given(name), given(key), StringUtils.hasText(state) ? WebAnswers.state(state) : null);
      if (wantsCount(count)) {
        Assert.isTrue(
            Stream.of(unique, after, limit).noneMatch(StringUtils::hasLength),
            "count cannot be combined with unique, after or limit. Remove them.");
        return new WebEndpointResponse<>(Map.of("count", calls.count(criteria)));
      }
      int size = WebAnswers.pageSize(limit);
      List<CallSnapshot> found =
          StringUtils.hasLength(unique)
              ? findUnique(criteria, unique, after)
              : calls.page(criteria, after, size + 1, CallReader.Arguments.NONE);
      return new WebEndpointResponse<>(
          WebAnswers.page("calls", found, size, DurableCallsEndpoint::summary));
    } catch (IllegalArgumentException refused) {
      return WebAnswers.badRequest(refused);
    }
  }

  /** A form sends a field that was left empty, which is the same as not sending it. */
  private static @Nullable String given(@Nullable String parameter) {
    return StringUtils.hasLength(parameter) ? parameter : null;
  }

  private static boolean wantsCount(@Nullable String count) {
    Assert.isTrue(
        count == null || count.matches("(?i)true|false|"), "count must be true or false.");
    return Boolean.parseBoolean(count);
  }

  private List<CallSnapshot> findUnique(
      CallCriteria criteria, String unique, @Nullable String after) {
    String name = criteria.name();
    Assert.notNull(name, "unique needs name, because a call's id is made from both. Add name.");
    return calls.snapshot(calls.idOf(name, unique), CallReader.Arguments.NONE).stream()
        .filter(call -> criteria.state() == null || criteria.state() == call.state())
        .filter(call -> criteria.key() == null || criteria.key().equals(call.key()))
        .filter(call -> after == null || call.id().compareTo(after) > 0)
        .toList();
  }

  @ReadOperation
  public WebEndpointResponse<Map<String, Object>> call(@Selector String id) {
    boolean showsArguments = strategies.settings().showsArguments();
    CallSnapshot call =
        calls
            .snapshot(id, showsArguments ? CallReader.Arguments.ALL : CallReader.Arguments.NONE)
            .orElse(null);
    if (call == null) {
      return WebAnswers.noSuchCall();
    }
    Map<String, @Nullable Object> view = summary(call);
    view.put("stackTrace", call.stackTrace());
    view.put("history", call.history().stream().map(DurableCallsEndpoint::describe).toList());
    if (showsArguments) {
      view.put("arguments", call.arguments());
    }
    return new WebEndpointResponse<>(Collections.<String, Object>unmodifiableMap(view));
  }

  private static Map<String, @Nullable Object> summary(CallSnapshot call) {
    String key = call.key();
    Map<String, @Nullable Object> view = new LinkedHashMap<>();
    view.put("id", call.id());
    view.put("name", call.name());
    view.put("key", key == null ? null : Spelling.brief(key));
    view.put("state", call.state().name());
    view.put("created", call.created().toString());
    view.put("nextAttempt", Objects.toString(call.nextAttempt(), null));
    view.put("attempts", call.attempts());
    view.put("outcome", Objects.toString(call.outcome(), null));
    view.put("reason", call.reason());
    view.put("lastFailure", call.lastFailure());
    return view;
  }

  private static Map<String, @Nullable Object> describe(DurableCall.Attempt attempt) {
    Map<String, @Nullable Object> view = new LinkedHashMap<>();
    view.put("number", attempt.number());
    view.put("started", attempt.started().toString());
    view.put("duration", attempt.duration().toString());
    view.put("failure", attempt.failure());
    view.put("status", attempt.status());
    return view;
  }
}
