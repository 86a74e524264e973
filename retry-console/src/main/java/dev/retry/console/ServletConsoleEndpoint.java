package dev.retry.console;

import java.util.List;
import java.util.Objects;
import org.springframework.boot.actuate.endpoint.annotation.ReadOperation;
import org.springframework.boot.actuate.endpoint.annotation.Selector;
import org.springframework.boot.actuate.endpoint.web.WebEndpointResponse;
import org.springframework.boot.actuate.endpoint.web.annotation.WebEndpoint;
import org.springframework.web.context.request.RequestContextHolder;
import org.springframework.web.context.request.ServletRequestAttributes;

/** Serves the console in a servlet application. */
@WebEndpoint(id = Console.ID)
final class ServletConsoleEndpoint {

  private final Console console;

  ServletConsoleEndpoint(Console console) {
    this.console = console;
  }

  @ReadOperation(produces = "text/html")
  public WebEndpointResponse<Object> page() {
    return answer(List.of());
  }

  @ReadOperation(produces = "*/*")
  public WebEndpointResponse<Object> file(
      @Selector(match = Selector.Match.ALL_REMAINING) String[] path) {
    return answer(List.of(path));
  }

  private WebEndpointResponse<Object> answer(List<String> path) {
    // Actuator gives an operation neither the request nor a way to set a header.
    var current = (ServletRequestAttributes) RequestContextHolder.currentRequestAttributes();
    Console.HEADERS.forEach(Objects.requireNonNull(current.getResponse())::setHeader);
    return Console.asksForSetup(path)
        ? console.setup(CsrfHeader.OnServlets.of(current.getRequest()))
        : console.file(path);
  }
}
