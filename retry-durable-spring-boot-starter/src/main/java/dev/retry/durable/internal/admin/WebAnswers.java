package dev.retry.durable.internal.admin;

import dev.retry.durable.CallState;
import dev.retry.spring.config.Spelling;
import dev.retry.spring.strategy.StrategyRegistry;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.actuate.endpoint.web.WebEndpointResponse;
import org.springframework.util.Assert;

/** What the requests and the answers of this module's endpoints have in common. */
final class WebAnswers {

  static final int CONFLICT = 409;

  private static final int METHOD_NOT_ALLOWED = 405;
  private static final int PAGE = 100;
  private static final int LARGEST_PAGE = 1000;

  private WebAnswers() {}

  /** Reads the parameter {@code limit}, or throws an {@code IllegalArgumentException}. */
  static int pageSize(@Nullable String limit) {
    if (limit == null || limit.isBlank()) {
      return PAGE;
    }
    int size = limit.strip().matches("\\d{1,9}") ? Integer.parseInt(limit.strip()) : 0;
    Assert.isTrue(
        size >= 1 && size <= LARGEST_PAGE,
        () -> "limit must be from 1 to " + LARGEST_PAGE + ", but is " + Spelling.brief(limit));
    return size;
  }

  /** Reads the parameter {@code state}, or throws an {@code IllegalArgumentException}. */
  static CallState state(String text) {
    return Arrays.stream(CallState.values())
        .filter(state -> state.name().equalsIgnoreCase(text.strip()))
        .findAny()
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    "state cannot be \""
                        + Spelling.brief(text)
                        + "\". Write waiting, running, dead or done."));
  }

  /**
   * Describes a page.
   *
   * @param found one call more than the size if there is a next page
   */
  static Map<String, Object> page(
      String field, List<CallSnapshot> found, int size, Function<CallSnapshot, Object> describe) {
    Map<String, Object> page = new LinkedHashMap<>();
    page.put(field, found.stream().limit(size).map(describe).toList());
    if (found.size() > size) {
      page.put("next", found.get(size - 1).id());
    }
    return page;
  }

  /** Makes a change, unless a reload has forbidden writes since the start. */
  static WebEndpointResponse<Map<String, Object>> write(
      StrategyRegistry strategies, Supplier<WebEndpointResponse<Map<String, Object>>> change) {
    if (!strategies.settings().isWritable()) {
      return refusal(METHOD_NOT_ALLOWED, "retry.endpoint.writable is no longer true.");
    }
    try {
      return change.get();
    } catch (IllegalArgumentException refused) {
      return badRequest(refused);
    } catch (IllegalStateException laterFormat) {
      return refusal(CONFLICT, String.valueOf(laterFormat.getMessage()));
    }
  }

  static WebEndpointResponse<Map<String, Object>> done() {
    return new WebEndpointResponse<>(WebEndpointResponse.STATUS_NO_CONTENT);
  }

  static WebEndpointResponse<Map<String, Object>> noSuchCall() {
    return refusal(
        WebEndpointResponse.STATUS_NOT_FOUND,
        "No stored call has this id. A call that has finished stays only for as long as its keep says.");
  }

  static WebEndpointResponse<Map<String, Object>> badRequest(IllegalArgumentException why) {
    return refusal(WebEndpointResponse.STATUS_BAD_REQUEST, String.valueOf(why.getMessage()));
  }

  /** An exception would do for the status, but Boot's error page leaves its message out. */
  static WebEndpointResponse<Map<String, Object>> refusal(int status, String why) {
    return new WebEndpointResponse<>(Map.of("error", why), status);
  }
}
