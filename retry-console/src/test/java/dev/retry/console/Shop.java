package dev.retry.console;

import dev.retry.durable.Durable;
import dev.retry.spring.Retryable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Import;

/** A real application with the console, on loopback and a free port. */
final class Shop implements AutoCloseable {

  static final String WEBFLUX = "spring.main.web-application-type=reactive";

  private static final String[] DEFAULTS = {
    "server.address=127.0.0.1",
    "server.port=0",
    "server.shutdown=immediate",
    "spring.application.name=shop",
    "spring.main.banner-mode=off",
    "spring.security.user.name=operator",
    "spring.security.user.password=secret",
    "logging.level.root=error",
    "management.endpoints.web.exposure.include=retry,durablecalls,retryconsole",
    "retry.endpoint.writable=true",
    "retry.durable.threads=0",
    "retry.strategies.stock.delay=1ms",
    "retry.strategies.stock.max-attempts=3",
    "retry.strategies.stock.circuit-breaker=50%",
    "retry.strategies.stock.circuit-window=4",
    "retry.strategies.stock.circuit-open-for=1h",
    "retry.strategies.mail.delay=1h",
    "retry.strategies.mail.max-delay=4h",
    "retry.strategies.mail.jitter=equal",
    "retry.strategies.mail.max-attempts=2",
  };

  /** Boot 4 cannot choose between Tomcat and Netty for a reactive management port. */
  private static final List<String> WITHOUT_DURABLE_OR_REACTIVE_TOMCAT =
      List.of(
          "dev.retry.durable.internal.autoconfigure.DurableAutoConfiguration",
          "org.springframework.boot.tomcat.autoconfigure.reactive.TomcatReactiveWebServerAutoConfiguration",
          "org.springframework.boot.tomcat.autoconfigure.actuate.web.server.TomcatReactiveManagementContextAutoConfiguration");

  @EnableAutoConfiguration
  @Import({Stock.class, Protection.OnServlets.class, Protection.OnWebFlux.class})
  static class Application {}

  static class Stock {
    @Retryable(strategy = "stock", key = "#host", fallback = "unknown")
    public int count(String host, boolean isDown) throws IOException {
      if (isDown) {
        throw new IOException("down");
      }
      return 1;
    }

    int unknown(String host, boolean isDown) {
      return -1;
    }
  }

  static class Mail {
    private final List<String> sent = new CopyOnWriteArrayList<>();
    private volatile boolean isDown;

    @Durable(value = "mail", unique = "#order")
    @Retryable(strategy = "mail", key = "#customer")
    public void send(String customer, String order) {
      if (isDown) {
        throw new UncheckedIOException(new IOException("cannot send " + order));
      }
      sent.add(order);
    }

    @Durable(value = "hook", orderedBy = "#customer")
    @Retryable(strategy = "mail")
    public void hook(String customer) {}

    public void setDown(boolean isDown) {
      this.isDown = isDown;
    }

    public List<String> sent() {
      return sent;
    }
  }

  private final ConfigurableApplicationContext context;

  private Shop(SpringApplicationBuilder builder) {
    context = builder.run();
  }

  static Shop withStoredCalls(String... properties) {
    return new Shop(
        new SpringApplicationBuilder(Application.class, Mail.class)
            .properties(DEFAULTS)
            .properties(properties));
  }

  static Shop withoutStoredCalls(String... properties) {
    return new Shop(
        new SpringApplicationBuilder(Application.class)
            .properties(DEFAULTS)
            .properties(
                "spring.autoconfigure.exclude="
                    + String.join(",", WITHOUT_DURABLE_OR_REACTIVE_TOMCAT))
            .properties(properties));
  }

  <T> T bean(Class<T> type) {
    return context.getBean(type);
  }

  /** Returns the address of a path on the port that serves Actuator. */
  String url(String path) {
    return "http://127.0.0.1:" + port() + path;
  }

  String port() {
    return context.getEnvironment().getRequiredProperty("local.management.port");
  }

  String console(String view) {
    return url("/actuator/retryconsole#/" + view);
  }

  @Override
  public void close() {
    context.close();
  }
}
