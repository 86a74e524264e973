package dev.retry.spring.observe;

import dev.retry.spring.config.Spelling;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.actuate.endpoint.EndpointId;
import org.springframework.boot.actuate.endpoint.InvocationContext;
import org.springframework.boot.actuate.endpoint.OperationType;
import org.springframework.boot.actuate.endpoint.SecurityContext;
import org.springframework.boot.actuate.endpoint.invoke.OperationInvoker;
import org.springframework.boot.actuate.endpoint.invoke.OperationInvokerAdvisor;
import org.springframework.boot.actuate.endpoint.invoke.OperationParameter;
import org.springframework.boot.actuate.endpoint.invoke.OperationParameters;
import org.springframework.boot.actuate.endpoint.web.WebEndpointResponse;

/**
 * Refuses a request with a parameter or JSON field that its operation does not declare. Actuator
 * would drop it silently, so that a misspelled expiry or filter would change what the request does.
 * Spellings such as {@code expires-in} and {@code expiresIn} count as one name.
 */
public final class UnknownParameterCheck implements OperationInvokerAdvisor {

  /** Spring Security takes its token from this parameter. */
  private static final String CSRF_TOKEN = "_csrf";

  private final EndpointId endpoint;
  private final Set<OperationType> operations;

  /** Checks every request to the endpoint with this id. */
  public UnknownParameterCheck(String endpointId) {
    this(endpointId, Set.of(OperationType.values()));
  }

  UnknownParameterCheck(String endpointId, Set<OperationType> operations) {
    this.endpoint = EndpointId.of(endpointId);
    this.operations = operations;
  }

  @Override
  public OperationInvoker apply(
      EndpointId id, OperationType type, OperationParameters parameters, OperationInvoker invoker) {
    if (!id.equals(endpoint) || !operations.contains(type)) {
      return invoker;
    }
    Map<String, String> declared = new LinkedHashMap<>();
    parameters.stream()
        .map(OperationParameter::getName)
        .forEach(name -> declared.put(Spelling.canonical(name), name));
    return context -> invoke(context, declared, invoker);
  }

  private static @Nullable Object invoke(
      InvocationContext context, Map<String, String> declared, OperationInvoker invoker) {
    Map<String, Object> arguments = new LinkedHashMap<>();
    for (Map.Entry<String, Object> argument : context.getArguments().entrySet()) {
      String typed = argument.getKey();
      String name = declared.get(Spelling.canonical(typed));
      if (name == null && !typed.equals(CSRF_TOKEN)) {
        return refusal(
            "This request does not know \"%s\". %sIt takes %s."
                .formatted(
                    Spelling.brief(typed),
                    Spelling.didYouMean(typed, declared.values()),
                    declared.isEmpty() ? "no parameter" : String.join(", ", declared.values())));
      }
      if (name != null && arguments.put(name, argument.getValue()) != null) {
        return refusal("This request has " + name + " in two spellings. Remove one.");
      }
    }
    return invoker.invoke(
        new InvocationContext(
            Objects.requireNonNull(context.resolveArgument(SecurityContext.class)), arguments));
  }

  private static WebEndpointResponse<Map<String, Object>> refusal(String why) {
    return new WebEndpointResponse<>(Map.of("error", why), WebEndpointResponse.STATUS_BAD_REQUEST);
  }
}
