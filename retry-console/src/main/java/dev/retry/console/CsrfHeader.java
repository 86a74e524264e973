package dev.retry.console;

import jakarta.servlet.ServletRequest;
import org.jspecify.annotations.Nullable;
import org.springframework.security.web.csrf.CsrfToken;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;

/**
 * The header by which a write passes Spring Security's CSRF protection. The attributes that hold
 * the token are named in text, so that no class of Spring Security is loaded unless it is at work.
 */
record CsrfHeader(String name, String token) {

  static final class OnServlets {
    private OnServlets() {}

    static @Nullable CsrfHeader of(ServletRequest request) {
      Object found = request.getAttribute("org.springframework.security.web.csrf.CsrfToken");
      if (found == null) {
        return null;
      }
      var token = (CsrfToken) found;
      return new CsrfHeader(token.getHeaderName(), token.getToken());
    }
  }

  static final class OnWebFlux {
    private OnWebFlux() {}

    static Mono<CsrfHeader> of(ServerWebExchange exchange) {
      Mono<org.springframework.security.web.server.csrf.CsrfToken> found =
          exchange.getAttribute("org.springframework.security.web.server.csrf.CsrfToken");
      return found == null
          ? Mono.empty()
          : found.map(token -> new CsrfHeader(token.getHeaderName(), token.getToken()));
    }
  }
}
