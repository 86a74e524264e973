package dev.retry.spring.runners.scenarios;

import io.micrometer.context.ContextRegistry;
import java.util.concurrent.Callable;
import org.slf4j.MDC;
import org.springframework.security.authentication.TestingAuthenticationToken;
import org.springframework.security.core.Authentication;
import org.springframework.security.core.context.SecurityContextHolder;

/** The thread-locals that a caller may have: an MDC entry, a user, and a registered tenant. */
public final class CallerState {

  public static final String PRESENT = "request 7, user ada, tenant acme";
  public static final String ABSENT = "request null, user null, tenant null";

  public static final String TENANT_KEY = CallerState.class.getName();
  private static final ThreadLocal<String> TENANT = new ThreadLocal<>();

  static {
    ContextRegistry.getInstance().registerThreadLocalAccessor(TENANT_KEY, TENANT);
  }

  private CallerState() {}

  /** Has them on this thread only while the call starts. */
  public static <T> T during(Callable<T> start) throws Exception {
    MDC.put("request", "7");
    signIn("ada");
    TENANT.set("acme");
    try {
      return start.call();
    } finally {
      MDC.remove("request");
      SecurityContextHolder.clearContext();
      TENANT.remove();
    }
  }

  public static void signIn(String user) {
    SecurityContextHolder.getContext().setAuthentication(new TestingAuthenticationToken(user, ""));
  }

  public static String ofThisThread() {
    Authentication user = SecurityContextHolder.getContext().getAuthentication();
    return "request %s, user %s, tenant %s"
        .formatted(MDC.get("request"), user == null ? null : user.getName(), TENANT.get());
  }
}
