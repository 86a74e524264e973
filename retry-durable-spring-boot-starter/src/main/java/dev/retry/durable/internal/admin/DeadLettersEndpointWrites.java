package dev.retry.durable.internal.admin;

import dev.retry.durable.DeadLetters;
import dev.retry.spring.strategy.StrategyRegistry;
import java.util.Map;
import java.util.function.BooleanSupplier;
import org.springframework.boot.actuate.endpoint.annotation.DeleteOperation;
import org.springframework.boot.actuate.endpoint.annotation.Selector;
import org.springframework.boot.actuate.endpoint.annotation.WriteOperation;
import org.springframework.boot.actuate.endpoint.web.WebEndpointResponse;
import org.springframework.boot.actuate.endpoint.web.annotation.EndpointWebExtension;

/** {@code POST} and {@code DELETE} on a dead letter. */
@EndpointWebExtension(endpoint = DeadLettersEndpoint.class)
public final class DeadLettersEndpointWrites {

  private static final int METHOD_NOT_ALLOWED = 405;
  private static final int CONFLICT = 409;

  private final DeadLetters letters;
  private final StrategyRegistry strategies;

  public DeadLettersEndpointWrites(DeadLetters letters, StrategyRegistry strategies) {
    this.letters = letters;
    this.strategies = strategies;
  }

  @WriteOperation
  public WebEndpointResponse<Map<String, String>> redrive(@Selector String id) {
    try {
      return answer(() -> letters.redrive(id));
    } catch (IllegalStateException laterFormat) {
      return refusal(CONFLICT, String.valueOf(laterFormat.getMessage()));
    }
  }

  @DeleteOperation
  public WebEndpointResponse<Map<String, String>> discard(@Selector String id) {
    return answer(() -> letters.discard(id));
  }

  private WebEndpointResponse<Map<String, String>> answer(BooleanSupplier change) {
    if (!strategies.settings().isWritable()) {
      return refusal(METHOD_NOT_ALLOWED, "retry.endpoint.writable is no longer true.");
    }
    return change.getAsBoolean()
        ? new WebEndpointResponse<>(WebEndpointResponse.STATUS_NO_CONTENT)
        : refusal(WebEndpointResponse.STATUS_NOT_FOUND, "No dead letter has this id.");
  }

  private static WebEndpointResponse<Map<String, String>> refusal(int status, String why) {
    return new WebEndpointResponse<>(Map.of("error", why), status);
  }
}
