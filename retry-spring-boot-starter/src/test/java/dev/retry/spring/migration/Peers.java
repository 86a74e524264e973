package dev.retry.spring.migration;

import static org.assertj.core.api.Assertions.assertThat;

import dev.retry.spring.RetryCustomizer;
import dev.retry.spring.Retryable;
import dev.retry.spring.fixture.Apps;
import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ApplicationContext;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.web.client.HttpClientErrorException;

/** Runs the same work on another library and on this one, with the keys that the manual gives. */
final class Peers {

  /** A retried method that runs the given work. */
  interface Retried {
    Object call(Callable<?> work) throws Exception;
  }

  /**
   * How a call went.
   *
   * @param gets the caller's value, or the class of its exception
   */
  record Seen(int attempts, List<Long> waits, Object gets) {}

  static class Ours {
    @Retryable("api")
    public Object call(Callable<?> work) throws Exception {
      return work.call();
    }

    @Retryable(strategy = "api", retryOn = IOException.class, doNotRetryOn = EOFException.class)
    public Object filtered(Callable<?> work) throws Exception {
      return work.call();
    }

    @Retryable(
        strategy = "api",
        retryOn = IOException.class,
        fallback = "recover",
        fallbackOn = Exception.class)
    public Object recovering(Callable<?> work) throws Exception {
      return work.call();
    }

    Object recover(Callable<?> work, IOException failure) {
      return "recovered from I/O";
    }

    Object recover(Callable<?> work, IllegalStateException failure) {
      return "recovered from a state";
    }

    @Retryable("api")
    public CompletableFuture<Object> future(Callable<?> work) {
      return completed(work);
    }
  }

  /** The "after" of a rule that retries only a failure whose message is "busy". */
  static final RetryCustomizer ONLY_BUSY =
      (name, builder) -> builder.doNotRetryIf(e -> !"busy".equals(e.getMessage()));

  private static final String PAGE = page();

  private Peers() {}

  private static String page() {
    try {
      return Files.readString(Path.of("../docs/reference/migration.md"));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The {@code key: value} pairs in one column, from 1, of the row that starts so. */
  static List<String> keys(String library, String row, int column) {
    String line =
        PAGE.substring(PAGE.indexOf("## From " + library))
            .lines()
            .filter(any -> any.startsWith("| " + row))
            .findFirst()
            .orElseThrow();
    return Pattern.compile("`([a-z-]+: [^`]+)`")
        .matcher(line.split("\\|", -1)[column])
        .results()
        .map(key -> key.group(1))
        .toList();
  }

  /** An application with the page's block of defaults, and these keys for the name "api". */
  static ApplicationContextRunner ours(List<String> keys) {
    return Apps.app(PAGE.substring(PAGE.indexOf("## Moving by hand")).split("```(yaml)?", -1)[1])
        .withPropertyValues("retry.strategies.api.rethrow-last=true")
        .withPropertyValues(
            keys.stream().map("retry.strategies.api."::concat).toArray(String[]::new))
        .withBean(Ours.class);
  }

  /**
   * One call whose attempts give these answers in turn, the last for ever. An exception is thrown.
   */
  static Seen run(Retried method, Supplier<List<Long>> allWaits, Object... answers) {
    int earlier = allWaits.get().size();
    var attempts = new AtomicInteger();
    Object gets;
    try {
      gets =
          method.call(
              () -> {
                Object answer = answers[Math.min(attempts.getAndIncrement(), answers.length - 1)];
                if (answer instanceof Exception failure) {
                  throw failure;
                }
                return answer;
              });
      gets = gets instanceof CompletableFuture<?> future ? future.join() : gets;
    } catch (Exception failure) {
      gets = (failure instanceof CompletionException ? failure.getCause() : failure).getClass();
    }
    return new Seen(attempts.get(), allWaits.get().stream().skip(earlier).toList(), gets);
  }

  static Seen ours(ApplicationContext context, Retried method, Object... answers) {
    return run(
        method, () -> Apps.waits(context).stream().map(Duration::toMillis).toList(), answers);
  }

  static Seen ours(ApplicationContext context, Object... answers) {
    return ours(context, context.getBean(Ours.class)::call, answers);
  }

  static Seen seen(Object gets, long... waits) {
    return new Seen(waits.length + 1, Arrays.stream(waits).boxed().toList(), gets);
  }

  /**
   * The wait after this attempt lies in the range, and over many calls comes near both its ends.
   */
  static void assertSpread(Supplier<Seen> call, int attempt, long from, long to) {
    long near = (to - from) / 4;
    assertThat(Stream.generate(call).limit(100).map(seen -> seen.waits().get(attempt - 1)))
        .allMatch(wait -> wait >= from && wait <= to)
        .anyMatch(wait -> wait < from + near)
        .anyMatch(wait -> wait > to - near);
  }

  static CompletableFuture<Object> completed(Callable<?> work) {
    try {
      return CompletableFuture.completedFuture(work.call());
    } catch (Exception failure) {
      return CompletableFuture.failedFuture(failure);
    }
  }

  /** The differences that the page names for every library. */
  static void assertWeReadResponses(ApplicationContext context) {
    var headers = new HttpHeaders();
    headers.add("Retry-After", "7");
    assertThat(ours(context, notFound())).isEqualTo(seen(HttpClientErrorException.class));
    assertThat(
            ours(
                context,
                new HttpClientErrorException(HttpStatus.TOO_MANY_REQUESTS, "", headers, null, null),
                "ok"))
        .isEqualTo(seen("ok", 7000));
  }

  static Exception notFound() {
    return new HttpClientErrorException(HttpStatus.NOT_FOUND);
  }
}
