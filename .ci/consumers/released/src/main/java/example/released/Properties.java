package example.released;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.retry.Retry;
import dev.retry.RetryLimitExceededException;
import dev.retry.spring.Retries;
import dev.retry.test.VirtualClock;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.event.ContextClosedEvent;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.stereotype.Component;
import org.springframework.web.client.HttpServerErrorException;

/** What each key of {@code application.yml} does to a call that keeps failing. */
@Component
record Properties(
    Retries retries, VirtualClock clock, LastCall last, Remote remote, Entries entries) {

  void check() throws IOException {
    var down = new IOException("down");
    assertThat(story("default", down))
        .isEqualTo("default ran out of attempts at 4 [200, 600, 1000]");
    assertThat(story("default", new FileNotFoundException())).isEqualTo("default stopped at 1 []");
    assertThat(story("default", new IllegalStateException())).isEqualTo("default stopped at 1 []");
    assertThat(story("timed", down)).isEqualTo("timed ran out of time at 3 [2000, 2000]");
    assertThat(story("rising", down))
        .isEqualTo("rising ran out of attempts at 5 [1000, 2000, 2500, 2500]");
    assertThat(story("limited", down)).isEqualTo("limited ran out of attempts at 3 [7000, 7000]");
    assertThat(story("disabled", down)).isEqualTo("disabled ran out of attempts at 1 []");
    assertThat(story("timed", new CancellationException()))
        .isEqualTo("timed was cancelled at 1 []");

    story("jittered", down);
    assertThat(waits()).hasSize(3);
    assertThat(waits().get(0)).isBetween(500L, 1000L);
    assertThat(waits().get(1)).isBetween(2000L, 4000L);
    assertThat(waits().get(2)).isBetween(3000L, 6000L);

    var illegal = new IllegalArgumentException();
    assertThat(thrown("picky", illegal)).isSameAs(illegal);
    assertThat(last.summary).isEqualTo("picky ran out of attempts at 2");
    assertThat(story("picky", new NumberFormatException())).isEqualTo("picky stopped at 1 []");
    assertThat(story("picky", down)).isEqualTo("picky stopped at 1 []");
    assertThat(thrown("default", down)).isInstanceOf(RetryLimitExceededException.class);

    assertThat(story("default", retryAfter(25))).isEqualTo("default ran out of time at 1 []");
    story("patient", retryAfter(120));
    assertThat(waits()).singleElement().matches(wait -> wait >= 120_000);

    entries.count = 0;
    remote.thirdTime();
    assertThat(entries.count).isEqualTo(3);

    // Last, since any later wait would refill the budget.
    assertThat(story("budgeted", down)).isEqualTo("budgeted ran out of budget at 3 []");
  }

  /** Closes the context. */
  void checkShutdownGrace(ConfigurableApplicationContext context) {
    List<String> stories = new ArrayList<>();
    context.addApplicationListener(
        event -> {
          if (event instanceof ContextClosedEvent) {
            stories.add(story("patient", retryAfter(20)));
            stories.add(story("patient", retryAfter(120)));
          }
        });
    context.close();
    assertThat(stories.get(0)).startsWith("patient ran out of attempts at 2");
    assertThat(stories.get(1)).isEqualTo("patient was cancelled at 1 []");
  }

  void checkSwitchedOff() throws IOException {
    assertThat(story("rising", new IOException())).isEqualTo("rising ran out of attempts at 1 []");
    assertThat(remote.read("rate")).isEqualTo("cached rate");
  }

  private String story(String name, Exception failure) {
    thrown(name, failure);
    return last.summary + " " + waits();
  }

  private Throwable thrown(String name, Exception failure) {
    clock.reset();
    Retry.Action<Exception> fails =
        () -> {
          throw failure;
        };
    return catchThrowable(() -> retries.get(name).run(fails));
  }

  private List<Long> waits() {
    return clock.waits().stream().map(Duration::toMillis).toList();
  }

  private static Exception retryAfter(int seconds) {
    var headers = new HttpHeaders();
    headers.set("Retry-After", String.valueOf(seconds));
    return HttpServerErrorException.create(HttpStatus.SERVICE_UNAVAILABLE, "", headers, null, null);
  }
}
