package dev.retry.spring.client;

import dev.retry.spring.FailedResponse;
import dev.retry.spring.ResponseReader;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ClassUtils;

/**
 * Asks the application's readers and the built-in ones about one exception of a cause chain. It
 * finds a built-in reader by the names of the exception's types and remembers it for that class, so
 * nothing of a library is loaded until one of its exceptions is thrown.
 */
final class ExceptionReaders extends ClassValue<Optional<ClientReader>> {

  private final Supplier<List<ResponseReader>> applicationReaders;
  private final @Nullable ClassLoader classLoader;

  ExceptionReaders(
      Supplier<List<ResponseReader>> applicationReaders, @Nullable ClassLoader classLoader) {
    this.applicationReaders = applicationReaders;
    this.classLoader = classLoader;
  }

  /**
   * Returns null if no reader knows the exception.
   *
   * @param builtInWaits whether the wait that a built-in reader finds should count
   */
  @Nullable ExceptionReading read(Throwable exception, boolean builtInWaits) {
    FailedResponse response = askApplication(exception);
    Optional<ClientReader> reader = get(exception.getClass());
    ExceptionReading builtIn = reader.isPresent() ? reader.get().read(exception) : null;
    if (builtIn != null && !builtInWaits) {
      builtIn = builtIn.withRequestedWait(null);
    }
    if (response != null) {
      Class<?> ownType =
          builtIn == null || builtIn.sdkPackage() != null
              ? topmostInPackage(exception.getClass())
              : builtIn.ownType();
      return ExceptionReading.ofResponse(
              exception, response.status(), response.retryAfter(), ownType)
          .replacing(builtIn);
    }
    Class<?> hopelessType = HopelessTypes.matchOf(exception);
    if (hopelessType == null) {
      return builtIn;
    }
    // A binding failure may also be a 400. It keeps that status, but only a retry-on that names
    // the hopeless type lifts its hard stop.
    return builtIn == null
        ? ExceptionReading.of(exception, null, Prospect.HOPELESS, null, hopelessType)
        : ExceptionReading.of(
            exception, builtIn.status(), Prospect.HOPELESS, builtIn.requestedWait(), hopelessType);
  }

  private @Nullable FailedResponse askApplication(Throwable exception) {
    List<ResponseReader> readers = applicationReaders.get();
    FailedResponse response = null;
    // A for-each loop would allocate an iterator for each failure.
    for (int i = 0; response == null && i < readers.size(); i++) {
      response = readers.get(i).read(exception);
    }
    return response;
  }

  /**
   * Guesses the base exception of a client, since a {@code ResponseReader} does not name one. It is
   * the exception's highest superclass in the same package.
   */
  private static Class<?> topmostInPackage(Class<?> type) {
    Class<?> parent = type.getSuperclass();
    return parent.getClassLoader() != null && parent.getPackageName().equals(type.getPackageName())
        ? topmostInPackage(parent)
        : type;
  }

  @Override
  protected Optional<ClientReader> computeValue(Class<?> thrown) {
    return Stream.concat(
            Stream.<Class<?>>iterate(thrown, Objects::nonNull, Class::getSuperclass),
            ClassUtils.getAllInterfacesForClassAsSet(thrown).stream())
        .filter(type -> ClassUtils.isVisible(type, classLoader))
        .map(ExceptionReaders::readerOf)
        .filter(Objects::nonNull)
        .findFirst();
  }

  private static @Nullable ClientReader readerOf(Class<?> type) {
    return switch (type.getName()) {
      case "org.springframework.web.client.RestClientResponseException",
          "org.springframework.web.client.UnknownContentTypeException",
          "org.springframework.web.ErrorResponse" ->
          new SpringWebReader();
      case "org.springframework.web.reactive.function.client.WebClientResponseException" ->
          new WebClientReader();
      case "feign.FeignException" -> new FeignReader();
      case "io.grpc.StatusException", "io.grpc.StatusRuntimeException" -> new GrpcReader();
      case "software.amazon.awssdk.awscore.exception.AwsServiceException",
          "software.amazon.awssdk.core.exception.RetryableException" ->
          new AwsReader();
      case "com.stripe.exception.StripeException" -> new StripeReader();
      case "com.openai.errors.OpenAIServiceException",
          "com.openai.errors.OpenAIRetryableException" ->
          new OpenAiReader();
      case "com.anthropic.errors.AnthropicServiceException",
          "com.anthropic.errors.AnthropicRetryableException" ->
          new AnthropicReader();
      case "org.springframework.ai.retry.TransientAiException",
          "org.springframework.ai.retry.NonTransientAiException" ->
          new SpringAiReader();
      default -> null;
    };
  }
}
