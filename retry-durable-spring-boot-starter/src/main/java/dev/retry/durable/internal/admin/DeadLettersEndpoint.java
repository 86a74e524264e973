package dev.retry.durable.internal.admin;

import dev.retry.durable.DeadLetter;
import dev.retry.durable.DeadLetters;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.actuate.endpoint.InvalidEndpointRequestException;
import org.springframework.boot.actuate.endpoint.annotation.Endpoint;
import org.springframework.boot.actuate.endpoint.annotation.ReadOperation;

/** Lists the dead letters in pages. Their arguments are the application's data, and stay out. */
@Endpoint(id = "deadletters")
public final class DeadLettersEndpoint {

  private static final int PAGE = 100;
  private static final int LARGEST_PAGE = 1000;

  private final DeadLetters letters;

  public DeadLettersEndpoint(DeadLetters letters) {
    this.letters = letters;
  }

  @ReadOperation
  @SuppressWarnings(
      "deprecation") // Boot 3.5 knows an optional parameter by Spring's Nullable only.
  public Map<String, Object> page(
      @org.springframework.lang.Nullable String after,
      @org.springframework.lang.Nullable Integer limit) {
    int size = limit == null ? PAGE : limit;
    if (size < 1 || size > LARGEST_PAGE) {
      String why = "limit must be from 1 to " + LARGEST_PAGE + ", but is " + size;
      throw new InvalidEndpointRequestException(why, why);
    }
    List<DeadLetter> found = letters.list(after == null ? "" : after, size + 1);
    Map<String, Object> page = new LinkedHashMap<>();
    page.put("deadLetters", found.stream().limit(size).map(DeadLettersEndpoint::describe).toList());
    if (found.size() > size) {
      page.put("next", found.get(size - 1).id());
    }
    return page;
  }

  private static Map<String, @Nullable Object> describe(DeadLetter letter) {
    Map<String, @Nullable Object> view = new LinkedHashMap<>();
    view.put("id", letter.id());
    view.put("name", letter.name());
    view.put("attempts", letter.attempts());
    view.put("outcome", letter.outcome().name());
    view.put("created", letter.created().toString());
    view.put("lastFailure", letter.lastFailure());
    return view;
  }
}
