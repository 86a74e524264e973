package dev.retry.spring.observe;

import dev.retry.spring.RetrySettings;
import dev.retry.spring.config.SettingKey;
import dev.retry.spring.config.Spelling;
import dev.retry.spring.strategy.StrategyRegistry;
import java.time.Duration;
import java.util.Map;
import org.springframework.boot.actuate.endpoint.annotation.DeleteOperation;
import org.springframework.boot.actuate.endpoint.annotation.Selector;
import org.springframework.boot.actuate.endpoint.annotation.WriteOperation;
import org.springframework.boot.actuate.endpoint.web.WebEndpointResponse;
import org.springframework.boot.actuate.endpoint.web.annotation.EndpointWebExtension;
import org.springframework.boot.convert.DurationStyle;
import org.springframework.util.Assert;

/**
 * Handles {@code POST} and {@code DELETE} on a strategy. Each answers with the strategy as it is
 * after the change.
 */
@EndpointWebExtension(endpoint = RetryEndpoint.class)
public final class RetryEndpointWrites {

  private static final int METHOD_NOT_ALLOWED = 405;

  private final StrategyRegistry strategies;
  private final RetrySettings settings;
  private final RetryEndpoint endpoint;

  RetryEndpointWrites(StrategyRegistry strategies, RetrySettings settings, RetryEndpoint endpoint) {
    this.strategies = strategies;
    this.settings = settings;
    this.endpoint = endpoint;
  }

  @WriteOperation
  @SuppressWarnings(
      "deprecation") // Boot 3.5 knows an optional parameter by Spring's Nullable only.
  public WebEndpointResponse<Map<String, Object>> override(
      @Selector String name,
      String key,
      String value,
      @org.springframework.lang.Nullable String expiresIn) {
    return change(
        name,
        () -> {
          SettingKey known = SettingKey.find(key);
          Assert.isTrue(
              known == null || known.isOpenToRequests(),
              () ->
                  Spelling.brief(key)
                      + " names classes or methods, which a request may not. Change it in a property source.");
          Assert.hasText(
              value, "The value is empty. To remove the overrides of a name, send DELETE.");
          if (expiresIn == null) {
            settings.override(name, key, value);
          } else {
            settings.override(name, key, value, duration(expiresIn));
          }
        });
  }

  @DeleteOperation
  public WebEndpointResponse<Map<String, Object>> reset(@Selector String name) {
    return change(name, () -> settings.reset(name));
  }

  private static Duration duration(String text) {
    String brief = Spelling.brief(text);
    try {
      // Spring would read a bare 30 as milliseconds.
      Assert.isTrue(!brief.matches("[\\s\\d+]*"), "no unit");
      return DurationStyle.detectAndParse(brief.strip());
    } catch (IllegalArgumentException unreadable) {
      throw new IllegalArgumentException(
          "expiresIn cannot be \""
              + brief
              + "\". Write a positive duration with its unit, such as 30m.",
          unreadable);
    }
  }

  private WebEndpointResponse<Map<String, Object>> change(String name, Runnable change) {
    if (!strategies.settings().isWritable()) {
      return refusal(METHOD_NOT_ALLOWED, "retry.endpoint.writable is no longer true.");
    }
    if (strategies.find(name) == null) {
      return refusal(
          WebEndpointResponse.STATUS_NOT_FOUND,
          "No strategy has this name. " + strategies.cureForUnknown(name));
    }
    try {
      change.run();
      return new WebEndpointResponse<>(endpoint.strategy(name));
    } catch (IllegalArgumentException refused) {
      return refusal(WebEndpointResponse.STATUS_BAD_REQUEST, String.valueOf(refused.getMessage()));
    }
  }

  /**
   * Returns the refusal as a body, because Boot's error page would leave out an exception's
   * message.
   */
  private static WebEndpointResponse<Map<String, Object>> refusal(int status, String why) {
    return new WebEndpointResponse<>(Map.of("error", why), status);
  }
}
