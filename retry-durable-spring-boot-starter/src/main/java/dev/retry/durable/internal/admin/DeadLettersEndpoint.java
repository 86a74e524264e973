package dev.retry.durable.internal.admin;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.actuate.endpoint.InvalidEndpointRequestException;
import org.springframework.boot.actuate.endpoint.annotation.Endpoint;
import org.springframework.boot.actuate.endpoint.annotation.ReadOperation;

/** Lists the dead letters in pages. Their arguments are the application's data, and stay out. */
@Endpoint(id = "deadletters")
public final class DeadLettersEndpoint {

  private final JdbcDurableCalls calls;

  public DeadLettersEndpoint(JdbcDurableCalls calls) {
    this.calls = calls;
  }

  @ReadOperation
  @SuppressWarnings(
      "deprecation") // Boot 3.5 knows an optional parameter by Spring's Nullable only.
  public Map<String, Object> page(
      @org.springframework.lang.Nullable String after,
      @org.springframework.lang.Nullable Integer limit) {
    int size;
    try {
      size = WebAnswers.pageSize(Objects.toString(limit, null));
    } catch (IllegalArgumentException refused) {
      String why = String.valueOf(refused.getMessage());
      throw new InvalidEndpointRequestException(why, why);
    }
    List<CallSnapshot> found =
        calls.page(StoredDeadLetters.DEAD, after, size + 1, CallReader.Arguments.NONE);
    return WebAnswers.page("deadLetters", found, size, DeadLettersEndpoint::describe);
  }

  private static Map<String, @Nullable Object> describe(CallSnapshot letter) {
    Map<String, @Nullable Object> view = new LinkedHashMap<>();
    view.put("id", letter.id());
    view.put("name", letter.name());
    view.put("attempts", letter.attempts());
    view.put("outcome", Objects.toString(letter.outcome(), null));
    view.put("created", letter.created().toString());
    view.put("lastFailure", letter.lastFailure());
    view.put("reason", letter.reason());
    return view;
  }
}
