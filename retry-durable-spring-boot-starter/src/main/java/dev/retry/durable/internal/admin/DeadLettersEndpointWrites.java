package dev.retry.durable.internal.admin;

import dev.retry.durable.DeadLetters;
import dev.retry.spring.strategy.StrategyRegistry;
import java.util.Map;
import org.springframework.boot.actuate.endpoint.annotation.DeleteOperation;
import org.springframework.boot.actuate.endpoint.annotation.Selector;
import org.springframework.boot.actuate.endpoint.annotation.WriteOperation;
import org.springframework.boot.actuate.endpoint.web.WebEndpointResponse;
import org.springframework.boot.actuate.endpoint.web.annotation.EndpointWebExtension;

/** {@code POST} and {@code DELETE} on a dead letter. */
@EndpointWebExtension(endpoint = DeadLettersEndpoint.class)
public final class DeadLettersEndpointWrites {

  private final DeadLetters letters;
  private final StrategyRegistry strategies;

  public DeadLettersEndpointWrites(DeadLetters letters, StrategyRegistry strategies) {
    this.letters = letters;
    this.strategies = strategies;
  }

  @WriteOperation
  public WebEndpointResponse<Map<String, Object>> redrive(@Selector String id) {
    return WebAnswers.write(strategies, () -> answer(letters.redrive(id)));
  }

  @DeleteOperation
  public WebEndpointResponse<Map<String, Object>> discard(@Selector String id) {
    return WebAnswers.write(strategies, () -> answer(letters.discard(id)));
  }

  private static WebEndpointResponse<Map<String, Object>> answer(boolean found) {
    return found
        ? WebAnswers.done()
        : WebAnswers.refusal(WebEndpointResponse.STATUS_NOT_FOUND, "No dead letter has this id.");
  }
}
