package dev.retry.console;

import static org.springframework.security.config.Customizer.withDefaults;

import jakarta.servlet.Filter;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.http.HttpMethod;
import org.springframework.security.config.annotation.web.builders.HttpSecurity;
import org.springframework.security.config.annotation.web.configurers.CsrfConfigurer;
import org.springframework.security.config.web.server.ServerHttpSecurity;
import org.springframework.security.web.DefaultSecurityFilterChain;
import org.springframework.security.web.SecurityFilterChain;
import org.springframework.security.web.csrf.CookieCsrfTokenRepository;
import org.springframework.security.web.csrf.CsrfToken;
import org.springframework.security.web.csrf.CsrfTokenRequestAttributeHandler;
import org.springframework.security.web.csrf.CsrfTokenRequestHandler;
import org.springframework.security.web.csrf.XorCsrfTokenRequestAttributeHandler;
import org.springframework.security.web.server.SecurityWebFilterChain;
import org.springframework.security.web.server.csrf.CookieServerCsrfTokenRepository;
import org.springframework.security.web.server.csrf.ServerCsrfTokenRequestAttributeHandler;
import org.springframework.web.server.ServerWebExchange;
import org.springframework.web.server.WebFilter;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * The set-ups of Spring Security. An application has them all, and a test chooses the one in force.
 */
final class Protection {

  enum Kind {
    NONE,
    MASKED_SESSION_TOKEN,
    PLAIN_SESSION_TOKEN,
    MASKED_COOKIE_TOKEN,
    PLAIN_COOKIE_TOKEN,
    HTTP_ONLY_COOKIE_TOKEN,
    SINGLE_PAGE_APPLICATION,
    READERS_ONLY,
    LOGIN_PAGE_IN_PLACE_OF_JSON
  }

  private volatile Kind inForce = Kind.NONE;

  void use(Kind kind) {
    inForce = kind;
  }

  @ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.SERVLET)
  static class OnServlets {
    private final Protection protection = new Protection();

    @Bean
    Protection protection() {
      return protection;
    }

    @Bean
    SecurityFilterChain chain(ApplicationContext context) {
      Map<Kind, SecurityFilterChain> chains = new ConcurrentHashMap<>();
      return new SecurityFilterChain() {
        @Override
        public boolean matches(HttpServletRequest request) {
          return true;
        }

        @Override
        public List<Filter> getFilters() {
          return chains
              .computeIfAbsent(protection.inForce, kind -> build(kind, context))
              .getFilters();
        }
      };
    }

    private static SecurityFilterChain build(Kind kind, ApplicationContext context) {
      Filter loginPage =
          (request, response, chain) -> {
            response.setContentType("text/html");
            response.getWriter().write("<h1>Please log in</h1>");
          };
      if (kind == Kind.NONE || kind == Kind.LOGIN_PAGE_IN_PLACE_OF_JSON) {
        return new DefaultSecurityFilterChain(
            request -> true, kind == Kind.NONE ? List.of() : List.of(loginPage));
      }
      try {
        return context
            .getBean(HttpSecurity.class)
            .authorizeHttpRequests(
                requests -> {
                  if (kind == Kind.READERS_ONLY) {
                    requests.requestMatchers(HttpMethod.POST).hasRole("ADMIN");
                  }
                  requests.anyRequest().authenticated();
                })
            .formLogin(withDefaults())
            .csrf(csrf -> configure(kind, csrf))
            .build();
      } catch (Exception failure) {
        throw new IllegalStateException(failure);
      }
    }

    private static void configure(Kind kind, CsrfConfigurer<HttpSecurity> csrf) {
      if (kind == Kind.PLAIN_SESSION_TOKEN || kind == Kind.PLAIN_COOKIE_TOKEN) {
        csrf.csrfTokenRequestHandler(new CsrfTokenRequestAttributeHandler());
      }
      if (kind == Kind.MASKED_COOKIE_TOKEN || kind == Kind.PLAIN_COOKIE_TOKEN) {
        csrf.csrfTokenRepository(CookieCsrfTokenRepository.withHttpOnlyFalse());
      }
      if (kind == Kind.HTTP_ONLY_COOKIE_TOKEN) {
        csrf.csrfTokenRepository(new CookieCsrfTokenRepository());
      }
      if (kind == Kind.SINGLE_PAGE_APPLICATION) {
        var renamed = CookieCsrfTokenRepository.withHttpOnlyFalse();
        renamed.setCookieName("shop-token");
        renamed.setHeaderName("X-Shop-Token");
        csrf.csrfTokenRepository(renamed).csrfTokenRequestHandler(new PlainInHeaders());
      }
    }
  }

  /** Behaves as {@code csrf.spa()}, which the Spring Security of Boot 3.5 does not have. */
  private static final class PlainInHeaders implements CsrfTokenRequestHandler {
    private final CsrfTokenRequestHandler masking = new XorCsrfTokenRequestAttributeHandler();

    @Override
    public void handle(
        HttpServletRequest request, HttpServletResponse response, Supplier<CsrfToken> token) {
      masking.handle(request, response, token);
    }

    @Override
    public String resolveCsrfTokenValue(HttpServletRequest request, CsrfToken token) {
      String header = request.getHeader(token.getHeaderName());
      return header != null ? header : masking.resolveCsrfTokenValue(request, token);
    }
  }

  @ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.REACTIVE)
  static class OnWebFlux {
    private final Protection protection = new Protection();

    @Bean
    Protection protection() {
      return protection;
    }

    @Bean
    SecurityWebFilterChain chain(ApplicationContext context) {
      Map<Kind, SecurityWebFilterChain> chains = new ConcurrentHashMap<>();
      return new SecurityWebFilterChain() {
        @Override
        public Mono<Boolean> matches(ServerWebExchange exchange) {
          return Mono.just(true);
        }

        @Override
        public Flux<WebFilter> getWebFilters() {
          return protection.inForce == Kind.NONE
              ? Flux.just((exchange, chain) -> chain.filter(exchange))
              : chains
                  .computeIfAbsent(protection.inForce, kind -> build(kind, context))
                  .getWebFilters();
        }
      };
    }

    private static SecurityWebFilterChain build(Kind kind, ApplicationContext context) {
      return context
          .getBean(ServerHttpSecurity.class)
          .authorizeExchange(exchanges -> exchanges.anyExchange().authenticated())
          .formLogin(withDefaults())
          .csrf(
              csrf -> {
                if (kind == Kind.PLAIN_COOKIE_TOKEN) {
                  csrf.csrfTokenRequestHandler(new ServerCsrfTokenRequestAttributeHandler());
                }
                if (kind == Kind.MASKED_COOKIE_TOKEN || kind == Kind.PLAIN_COOKIE_TOKEN) {
                  csrf.csrfTokenRepository(CookieServerCsrfTokenRepository.withHttpOnlyFalse());
                }
              })
          .build();
    }
  }
}
