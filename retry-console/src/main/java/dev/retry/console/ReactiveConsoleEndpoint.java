package dev.retry.console;

import java.util.List;
import org.springframework.boot.actuate.endpoint.annotation.ReadOperation;
import org.springframework.boot.actuate.endpoint.annotation.Selector;
import org.springframework.boot.actuate.endpoint.web.WebEndpointResponse;
import org.springframework.boot.actuate.endpoint.web.annotation.WebEndpoint;
import org.springframework.web.filter.reactive.ServerWebExchangeContextFilter;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** Serves the console in a WebFlux application. */
@WebEndpoint(id = Console.ID)
final class ReactiveConsoleEndpoint {

  private final Console console;

  ReactiveConsoleEndpoint(Console console) {
    this.console = console;
  }

  @ReadOperation(produces = "text/html")
  public Mono<WebEndpointResponse<Object>> page() {
    return answer(List.of());
  }

  @ReadOperation(produces = "*/*")
  public Mono<WebEndpointResponse<Object>> file(
      @Selector(match = Selector.Match.ALL_REMAINING) String[] path) {
    return answer(List.of(path));
  }

  private Mono<WebEndpointResponse<Object>> answer(List<String> path) {
    return Mono.deferContextual(
        context -> answer(path, ServerWebExchangeContextFilter.getExchange(context).orElseThrow()));
  }

  private Mono<WebEndpointResponse<Object>> answer(List<String> path, ServerWebExchange exchange) {
    Console.HEADERS.forEach(exchange.getResponse().getHeaders()::set);
    if (Console.asksForSetup(path)) {
      return CsrfHeader.OnWebFlux.of(exchange)
          .map(console::setup)
          .switchIfEmpty(Mono.fromSupplier(() -> console.setup(null)));
    }
    return Mono.fromSupplier(() -> console.file(path)).subscribeOn(Schedulers.boundedElastic());
  }
}
